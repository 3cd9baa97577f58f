// A trial on which a claim fails, and its file.
#pragma once

#include <optional>

#include "proofs-check/search/trial.hpp"
#include "src/formats/field.hpp"
#include "src/formats/files.hpp"

namespace couplet::audit {

struct Witness {
  std::string subject;  ///< the claim, the constant or the erratum for which it was sought
  Claim claim;          ///< with the constants that fail
  Trial trial;
  PlacedCheck check{};
  std::string recorded{};  ///< the name of the check in the file that it was read from
  std::string file{};      ///< if it was saved

  /// Sets `check` to the claim's worst, or to a failed step of its proof if only that fails or if that was recorded.
  /// Both a search and a replay do this, so they show the same one. Throws LimitError.
  Ledger examine(int digits);

  /// The subject and a digest of the rest, so that different witnesses never share a file.
  [[nodiscard]] std::string name() const;
};

/// The witness shrunk, and with its check; nothing unless the claim is refuted on its trial.
std::optional<Witness> certified(Witness witness, int digits);

Json to_json(const Witness& witness);

/// Reads the claim, its constants and the trial. The check that the file reports is not believed. Throws InputError.
Witness read_witness(const Json& root, const Origin& origin);

Json constants_json(const ConstantOverrides& constants);
/// The inverse. Throws InputError unless the constants are those claims'.
ConstantOverrides read_constants(const formats::Field& field, const std::vector<Claim>& claims);

}  // namespace couplet::audit
