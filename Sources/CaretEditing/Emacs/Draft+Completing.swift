import CaretText

/// How far `completeWord` has come. It holds no offsets, so others' changes cannot mislead it.
struct Completion: Sendable {
  /// What was typed.
  let start: String
  /// What stands in its place now.
  var current: String
  /// In small letters.
  var offered: Set<String> = []
}

extension Draft {
  /// Completes the name before the primary caret from the nearest one before it, else after it. Straight after
  /// `earlier`, it offers the next. When none is left, it brings back what was typed and returns nil.
  mutating func completeWord(after earlier: Completion?) throws(EditingError) -> Completion? {
    let caret = selections[primary].active
    let goesOn = earlier.map { hasText($0.current, before: caret) } == true
    guard var completion = goesOn ? earlier : try begin(at: caret) else { return nil }
    let old = completion.current
    let found = try nextName(for: completion, around: caret - old.utf8.count..<caret)
    completion.current =
      found.map { Self.matchingCase($0, typed: completion.start, replacing: old) } ?? completion.start
    if let found { completion.offered.insert(found.lowercased()) }
    let kept = zip(old.unicodeScalars, completion.current.unicodeScalars).prefix { $0 == $1 }.reduce(0) {
      $0 + UTF8.width($1.0)
    }
    let added = Array(completion.current.utf8.dropFirst(kept))
    try revise { draft, index in
      let caret = draft.selections[index].active
      return draft.hasText(old, before: caret)
        ? Revision(caret - old.utf8.count + kept..<caret, becomes: added) : Revision(caret: caret)
    }
    return found == nil ? nil : completion
  }

  /// After a blank or a mark, the name before that belongs to what is completed.
  private func begin(at caret: Int) throws(EditingError) -> Completion? {
    let (start, end) = try scanning { scanner in
      let end = scanner.skip(from: caret, .backward) { Syntax($0) != .name }
      return (scanner.skip(from: end, .backward) { Syntax($0) == .name }, end)
    }
    guard start < end && caret - start <= Search.longestQuery else { return nil }
    return Completion(start: text.string(in: start..<caret), current: text.string(in: start..<caret))
  }

  private func hasText(_ string: String, before caret: Int) -> Bool {
    caret >= string.utf8.count && text.bytes(in: caret - string.utf8.count..<caret).elementsEqual(string.utf8)
  }

  private func nextName(for completion: Completion, around own: Range<Int>) throws(EditingError) -> String? {
    guard let search = try Search(ArraySlice(completion.start.utf8), ignoresCase: true) else { return nil }
    let finder = try finder(search)
    return try scanning { (scanner) throws(EditingError) in
      func name(_ match: Range<Int>) -> String? {
        guard scanner.character(at: match.lowerBound, .backward).map(Syntax.init) != .name else { return nil }
        let end = scanner.skip(from: match.upperBound, .forward) { Syntax($0) == .name }
        guard end > match.upperBound && end - match.lowerBound <= Search.longestQuery else { return nil }
        let name = text.string(in: match.lowerBound..<end)
        return completion.offered.contains(name.lowercased()) ? nil : name
      }
      if let match = try finder.last(upTo: own.lowerBound, where: { name($0) != nil }) { return name(match) }
      return try finder.first(from: own.upperBound) { name($0) != nil }.flatMap(name)
    }
  }

  /// A name in mixed case that starts exactly as typed stays as it is. Any other takes the case of what it replaces.
  private static func matchingCase(_ name: String, typed: String, replacing old: String) -> String {
    let isUniform = { (text: String) in text == text.lowercased() || text == text.uppercased() }
    let letters = typed.drop { !$0.isLetter }
    let isPlain =
      isUniform(String(name.dropFirst())) && (typed == typed.lowercased() || (isUniform(typed) && letters.count > 1))
    if letters.isEmpty || (!isPlain && name.hasPrefix(typed)) { return name }
    if name == name.lowercased() && typed == typed.lowercased() { return name }
    let isWord = { (character: Character) in character.isLetter || character.isNumber || "$%'".contains(character) }
    let words = old.split { !isWord($0) }
    let isCapitalized = words.allSatisfy { $0.first?.isUppercase == true }
    if !old.contains(where: \.isLowercase)
      && (isCapitalized || words.contains { $0.dropFirst().contains(where: \.isUppercase) })
    {
      return name.uppercased()
    }
    let small = name.lowercased()
    return isCapitalized ? zip(" " + small, small).map { isWord($0) ? String($1) : $1.uppercased() }.joined() : small
  }
}
