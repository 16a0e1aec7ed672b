import CaretText

/// Comments that run to the end of their line. They are known by their openers alone: `//`, `#` and `--`.
enum Comments {
  /// How many bytes of `text`, whitespace aside, lie in comments.
  static func visibleCount(in text: ArraySlice<UInt8>) -> Int {
    var (visibleCount, isInside) = (0, false)
    for index in text.indices {
      if text[index].isLineBreak {
        isInside = false
      } else if !text[index].isWhitespace {
        isInside = isInside || opens(text, at: index)
        if isInside { visibleCount += 1 }
      }
    }
    return visibleCount
  }

  /// Whether a line, without its indentation, is all comment.
  static func fills(_ content: ArraySlice<UInt8>) -> Bool { !content.isEmpty && opens(content, at: content.startIndex) }

  private static func opens(_ text: ArraySlice<UInt8>, at index: Int) -> Bool {
    let previous = index > text.startIndex ? text[index - 1] : .space
    switch text[index] {
    // After a colon it is part of a URL.
    case UInt8(ascii: "/"): return text[index...].starts(with: "//".utf8) && previous != UInt8(ascii: ":")
    case UInt8(ascii: "#"): return !previous.isASCIIWordByte || text[index...].starts(with: "# ".utf8)
    case UInt8(ascii: "-"): return previous.isWhitespace && text[index...].starts(with: "--".utf8)
    default: return false
    }
  }
}
