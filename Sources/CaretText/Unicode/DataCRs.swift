/// In a text that has LFs, a CR with no LF after it is data, as in a script that prints a progress bar. While line ends
/// are converted, a NUL stands in for it. No text file has one of its own.
extension ArraySlice<UInt8> {
  package var hidingDataCRs: ArraySlice<UInt8> { has(.cr) && has(.lf) ? hidingLoneCRs : self }

  package var hidingLoneCRs: ArraySlice<UInt8> {
    var result = self
    for index in indices where self[index] == .cr && (index + 1 == endIndex || self[index + 1] != .lf) {
      result[index] = 0
    }
    return result
  }

  package var showingCRs: ArraySlice<UInt8> { has(0) ? ArraySlice(map { $0 == 0 ? .cr : $0 }) : self }

  /// As `contains`, for long texts.
  package func has(_ byte: UInt8) -> Bool { withUnsafeBufferPointer { ByteScan.contains(byte, in: $0) } }

  /// As agents see a text: with LF line ends, and its other CRs hidden.
  package var plain: ArraySlice<UInt8> { LineEnding.lf.applied(to: hidingDataCRs) }
}
