import CICU

extension ArraySlice<UInt8> {
  /// The ways to write this text that look the same: as it is, with its accents composed, and with them apart.
  var canonicalSpellings: [[UInt8]] {
    let units = [UInt16](String(decoding: self, as: UTF8.self).utf16)
    return [true, false].reduce(into: [[UInt8](self)]) { spellings, isComposed in
      // No normal form takes more than four times the units.
      var normal = [UInt16](repeating: 0, count: 4 * units.count + 1)
      let length = Int(caret_normalize(isComposed, units, Int32(units.count), &normal, Int32(normal.count)))
      guard length > 0, case let spelling = [UInt8](String(decoding: normal[..<length], as: UTF16.self).utf8) else {
        return
      }
      if !spellings.contains(spelling) { spellings.append(spelling) }
    }
  }
}
