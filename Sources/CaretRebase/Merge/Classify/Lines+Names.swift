import CaretText

/// Names and their definitions, as far as a line shows them with no knowledge of its language.
extension Lines {
  /// After one of these words, a name is being defined.
  private static let definers = words("as class const def enum fn for func function interface let struct type val var")
  /// On a line that starts with one of these, every name is.
  static let importers = words("import from use using")
  /// Before a name, one of these makes it no declaration.
  private static let verbs = words("and assert await else if in is new not or print raise return throw while yield")

  static func words(_ list: String) -> Set<ArraySlice<UInt8>> {
    Set(list.utf8.split(separator: .space).map(ArraySlice.init))
  }

  /// Whether the name at that place is imported, declared, assigned at the start of a line, or a parameter of a head.
  func defines(_ name: Range<Int>) -> Bool {
    let line = line(at: name.lowerBound)
    let text = content(line)
    guard !Comments.fills(text) else { return false }
    let before = text[..<name.lowerBound].suffix(Self.reach).split(whereSeparator: \.isWhitespace)
    let after = text[name.upperBound...].drop(while: \.isSpaceOrTab)
    let isAssigned =
      after.starts(with: ":=".utf8) || (after.first == UInt8(ascii: "=") && !after.starts(with: "==".utf8))
    guard let first = before.first, let last = before.last else { return isAssigned && text.last != UInt8(ascii: ",") }
    if Self.importers.contains(first) {
      return !after.starts(with: "import".utf8) && after.first != UInt8(ascii: ".") && text.last != UInt8(ascii: ".")
        && (first != ArraySlice("from".utf8) || before.contains(ArraySlice("import".utf8)))
    }
    if last.endIndex < name.lowerBound && Self.definers.contains(last) { return true }
    let isTyped = last.endIndex < name.lowerBound && last.isName && !Self.verbs.contains(last)
    let isParameter =
      before.contains { Self.definers.contains($0.prefix(while: \.isWordByte)) } && opensBlock(line)
      && first != ArraySlice("for".utf8)
      && first != ArraySlice("class".utf8) && (last.last == UInt8(ascii: "(") || last.last == UInt8(ascii: ","))
    return isParameter
      || (isTyped
        && (isAssigned || after.first == UInt8(ascii: ";") || (after.first == UInt8(ascii: "(") && opensBlock(line))))
  }
}

extension ByteView {
  /// Visits each run of letters, digits and underscores that starts with no digit.
  @inline(__always) fileprivate func forEachName(_ body: (Range<Int>) -> Void) {
    var offset = 0
    while offset < count {
      let start = offset
      while offset < count && self[offset].isWordByte { offset &+= 1 }
      if offset > start && !self[start].isDigit { body(start..<offset) }
      offset &+= 1
    }
  }
}

extension ArraySlice<UInt8> {
  /// Where each of these names stands. It must start at index 0.
  func uses(of names: Set<ArraySlice<UInt8>>) -> [ArraySlice<UInt8>: [Range<Int>]] {
    var result: [ArraySlice<UInt8>: [Range<Int>]] = [:]
    guard !names.isEmpty else { return result }
    // Most names are told from these by their first byte and their length.
    var lengths = [UInt64](repeating: 0, count: 256)
    for name in names { lengths[Int(name[name.startIndex])] |= 1 &<< name.count }
    withUnsafeBufferPointer { text in
      text.forEachName { range in
        guard lengths[Int(text[range.lowerBound])] & 1 &<< range.count != 0, names.contains(self[range]) else {
          return
        }
        result[self[range], default: []].append(range)
      }
    }
    return result
  }

  var isName: Bool { first?.isDigit == false && allSatisfy(\.isWordByte) }

  func forEachName(_ body: (ArraySlice<UInt8>) -> Void) {
    withUnsafeBufferPointer { $0.forEachName { body(self[$0.shifted(by: startIndex)]) } }
  }
}
