import CaretText

/// Follows the lines that no side has twice, wherever they went, and into conflicts too. One that both sides have is in
/// the result once. One that a side changed or removed is not, unless a conflict keeps it.
struct LineCensus {
  /// Both sides may add a shorter line by chance, though not at one place, and any line under different heads.
  private static let shortestUnique = 20

  /// The lines that are worth counting in the whole texts.
  private var doubtful = Set<UInt64>()

  /// - Parameter rewritten: the lines of the replacement that are not as in the base.
  init(_ places: [Place], rewritten: [ArraySlice<UInt8>]) {
    var counts: [UInt64: Four<Int>] = [:]
    for place in places {
      for version in Version.allCases {
        Self.forEachLine(of: place.texts[version]) { _, fingerprint in counts[fingerprint, default: .zero][version] += 1
        }
      }
    }
    counts = counts.filter { $1.surplus != 0 || $1.result > $1.incoming }
    doubtful = Set(counts.filter { $1.surplus != 0 && $1.live + $1.incoming > 0 }.keys)
    for text in rewritten where !counts.isEmpty {
      Self.forEachLine(of: text) { _, fingerprint in if counts[fingerprint] != nil { doubtful.insert(fingerprint) } }
    }
  }

  /// - Parameters:
  ///   - kept: the conflicts of the result.
  ///   - typed: what typing wrote in the live text.
  func faults(in texts: Four<Rope>, kept: [Range<Int>], typed: [Range<Int>]) -> [Audit.Fault] {
    guard !doubtful.isEmpty else { return [] }
    var copies: [UInt64: [Audit.Fault]] = [:]
    for version in Version.allCases {
      Self.forEachLine(of: texts[version].bytes[...]) { line, fingerprint in
        if doubtful.contains(fingerprint) {
          copies[fingerprint, default: []].append(Audit.Fault(version: version, range: line))
        }
      }
    }
    return copies.values.flatMap { copies -> [Audit.Fault] in
      let count = Four { version in copies.count { $0.version == version } }
      guard count.base <= 1, max(count.live, count.incoming) == 1 else { return [] }
      // A line that stands where it stood is held to the laws of its place.
      let isKept = copies.contains { copy in
        copy.version == .result
          ? kept.touch(copy.range) : copy.version == .live && !typed.touch(copy.range.dropFirst().dropLast())
      }
      guard count.live <= count.incoming || !isKept else { return [] }
      let results = copies.filter { $0.version == .result }.map(\.range)
      let areNeighbours = zip(results, results.dropFirst()).contains {
        texts.result.line(at: $1.lowerBound) == texts.result.line(at: $0.lowerBound) + 1
      }
      let isAmiss =
        count.base == 1
        ? count.result != min(count.live, count.incoming)
        : count.result > 1 && (areNeighbours || Self.isDeliberate(texts[copies[0].version].bytes(in: copies[0].range)))
          && Set(results.map { texts.result.heads(of: $0) }).count == 1
      return isAmiss ? copies.filter { $0.version != .result } : []
    }
  }

  /// Whether both sides would not add a line by chance: it is long, or it imports.
  private static func isDeliberate(_ line: [UInt8]) -> Bool {
    line.count >= shortestUnique || line.starts(with: "#include".utf8)
      || Lines.importers.contains(line.prefix(while: \.isASCIIWordByte))
  }

  /// Visits the lines that are telling, each without the whitespace around it.
  private static func forEachLine(
    of text: ArraySlice<UInt8>, _ body: (_ line: Range<Int>, _ fingerprint: UInt64) -> Void
  ) {
    text.withUnsafeBufferPointer { bytes in
      var start = 0
      while start < bytes.count {
        let end = ByteScan.firstLineBreak(in: bytes, from: start) ?? bytes.count
        let line = bytes.trimmed(start..<end)
        if bytes.view(line).isTelling { body(line, bytes.view(line).fingerprint) }
        start = end + 1
      }
    }
  }
}

extension Rope {
  /// The fingerprints of the lines that a trimmed one is indented under. An underline is none.
  fileprivate func heads(of trimmed: Range<Int>) -> [UInt64] {
    let line = line(at: trimmed.lowerBound)
    var depth = trimmed.lowerBound - lineStart(line)
    return (0..<line).suffix(Lines.reach).reversed().compactMap { above in
      let text = bytes(in: lineStart(above)..<lineEnd(above))[...]
      guard case let own = text.prefix(while: \.isSpaceOrTab).count, own < depth,
        text.contains(where: \.isASCIIWordByte)
      else { return nil }
      depth = own
      return text.fingerprint
    }
  }
}
