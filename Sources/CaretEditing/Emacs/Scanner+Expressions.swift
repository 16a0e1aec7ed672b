import CaretText

/// What a character is to an expression, in Emacs's text-mode. Quotes make no strings there.
enum Syntax {
  /// A part of a word, or of a name such as `a-b_c`.
  case name
  case open, close, other

  init(_ scalar: Unicode.Scalar) {
    switch scalar {
    case "a"..."z", "A"..."Z", "0"..."9": self = .name
    case "(", "[", "{": self = .open
    case ")", "]", "}": self = .close
    case ..."\u{7F}": self = scalar.isOne(of: "$%'&*+-/<=>_|") ? .name : .other
    case ..."\u{FF}": self = scalar <= "\u{A0}" || scalar.isOne(of: "¡§«»¿") ? .other : .name
    default:
      switch scalar.properties.generalCategory {
      case .openPunctuation where !scalar.isOne(of: "‚„"): self = .open
      case .closePunctuation: self = .close
      case .openPunctuation, .initialPunctuation, .finalPunctuation, .dashPunctuation, .otherPunctuation,
        .spaceSeparator, .lineSeparator, .paragraphSeparator:
        self = .other
      default: self = .name
      }
    }
  }
}

/// A distance that Emacs moves by.
enum Stride {
  case sentence, paragraph
  /// A name, or a pair of brackets with all that they hold.
  case expression
  /// A pair of brackets.
  case list
  /// Over one bracket, out of a pair or into one.
  case outward, inward
}

extension Scanner {
  /// Where one stride leads; nil where Emacs refuses it.
  func end(of stride: Stride, from offset: Int, _ direction: Direction) -> Int? {
    switch stride {
    case .sentence: direction == .forward ? sentenceEnd(after: offset) : sentenceStart(before: offset)
    case .paragraph: direction == .forward ? paragraphEnd(after: offset) : paragraphStart(before: offset)
    case .expression:
      level(from: offset, direction, depth: 0, stopsAfterName: true).map { end in
        direction == .forward ? end : skip(from: end, .backward) { $0 == "'" }
      }
    case .list: level(from: offset, direction, depth: 0)
    case .outward: level(from: offset, direction, depth: 1)
    case .inward: level(from: offset, direction, depth: -1)
    }
  }

  /// Passes brackets of any kind until `depth` is zero. Nil if it would leave the pair that it is in on the way.
  private func level(from start: Int, _ direction: Direction, depth: Int, stopsAfterName: Bool = false) -> Int? {
    var (offset, depth) = (start, depth)
    while let (character, next) = step(from: offset, direction) {
      offset = next
      switch Syntax(character) {
      case .other: continue
      case .name:
        // An apostrophe by itself is a quote.
        guard stopsAfterName && depth == 0 && character != "'" else { continue }
        return skip(from: offset, direction) { Syntax($0) == .name }
      case .open: depth += direction == .forward ? 1 : -1
      case .close: depth += direction == .forward ? -1 : 1
      }
      if depth <= 0 { return depth == 0 ? offset : nil }
    }
    return depth == 0 ? offset : nil
  }
}

extension Draft {
  /// Where `count` strides lead, and whether Emacs refuses one of them. Expressions are then not passed at all.
  func end(of stride: Stride, from start: Int, _ direction: Direction, count: Int) throws(EditingError) -> (
    offset: Int, isRefused: Bool
  ) {
    var offset = start
    for _ in 0..<count {
      guard let next = try scanning({ $0.end(of: stride, from: offset, direction) }) else {
        return (stride == .expression || stride == .list ? start : offset, true)
      }
      if next == offset { break }
      offset = text.graphemeBoundary(at: next, rounding: direction == .forward ? .right : .left)
    }
    return (offset, false)
  }
}
