/// How a client holds a document's text. The default is byte for byte.
///
///     document                       a CRLF b CR c LF
///     lineEnd .lf                    a LF   b LF c LF     three lines, as in VS Code
///     lineEnd .lf, crIsText          a LF   b CR c LF     two, as in Vim and Emacs
package struct BufferForm: Equatable, Sendable {
  /// If set, the client sees every line end as this one.
  package var lineEnd: LineEnding?
  /// Whether a CR by itself ends no line. `lineEnd` is then LF, or nil for a client that shows the CRs of CRLFs too.
  package var crIsText: Bool
  /// Set for such a client whose file has CRLFs. A CR that it has at the end of a line is text too, and is stored before
  /// a CRLF.
  package var endsLinesInCR = false

  package init(lineEnd: LineEnding? = nil, crIsText: Bool = false) {
    self.lineEnd = lineEnd
    self.crIsText = crIsText
  }

  /// What the client's edits are measured in.
  package func encoding(in unit: PositionEncoding.Unit) -> PositionEncoding {
    PositionEncoding(unit, lineEnds: !crIsText ? .any : lineEnd == nil ? .lf : .lfAndCRLF)
  }

  /// A part of a document, as the client has it.
  package func shown(_ text: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    guard let lineEnd else { return text }
    guard crIsText else { return lineEnd.applied(to: text) }
    guard text.has(.cr) else { return text }
    return ArraySlice(
      text.indices.lazy.filter { text[$0] != .cr || $0 + 1 == text.endIndex || text[$0 + 1] != .lf }.map { text[$0] })
  }

  /// Edits of `before` with their texts as the client has them, and without those that it cannot see.
  package func shown(_ edits: EditList, of before: Rope) -> EditList {
    guard lineEnd != nil else { return edits }
    var result = EditList()
    for edit in edits {
      let text = shown(edit.text)
      let mayBeEqual = edit.range.count <= 2 * text.count && text.count <= 2 * edit.range.count
      if mayBeEqual && shown(before.bytes(in: edit.range)[...]) == text { continue }
      result.append(edit.range, text: text)
    }
    return result
  }

  /// How long the client's text is, up to an offset of the document's.
  package func length(of text: Rope, upTo offset: Int, in unit: PositionEncoding.Unit) -> Int {
    let measure = text.measure(upTo: offset)
    let units = measure.units(PositionEncoding(unit))
    return lineEnd == nil ? units : units - measure.crlfs + (lineEnd == .crlf ? measure.lineBreaks : 0)
  }

  /// A client's whole text for a document whose `usual` line end is that one. The line ends that it took over from
  /// `original` are as they were there.
  package func adopted(
    _ text: ArraySlice<UInt8>, usual: LineEnding?, madeFrom original: Rope,
    diff: (Rope, ArraySlice<UInt8>) -> EditList
  ) -> ArraySlice<UInt8> {
    guard let lineEnd else { return text }
    let plain = BufferForm(lineEnd: .lf, crIsText: crIsText)
    let (bytes, usual) = (original.bytes[...], usual ?? lineEnd)
    let seen = plain.shown(bytes)
    guard !stored(seen, usual: usual).equals(bytes) else { return stored(text, usual: usual) }
    let shown = Rope(seen)
    let counting = PositionEncoding(.utf8, lineEnds: .lf)
    let offset = { original.offset(at: shown.position(at: $0, counting), plain.encoding(in: .utf8)) }
    let edits = diff(shown, crIsText ? text : plain.shown(text)).map {
      adopted(
        Edit(offset($0.range.lowerBound)..<offset($0.range.upperBound), text: $0.text), usual: usual, in: original)
    }
    return original.applying(EditList(edits)).bytes[...]
  }

  /// A client's edit of `document`. A CR that it brings next to an LF does not become part of that line end, unless
  /// CRs are text and the document has plain LFs: such a client has typed a CRLF, and sees its CR.
  package func adopted(_ edit: Edit, usual: LineEnding?, in document: Rope) -> Edit {
    guard let lineEnd else { return edit }
    var text = stored(edit.text, usual: usual ?? lineEnd)
    let (previous, next) = (document.byte(at: edit.range.lowerBound - 1), document.byte(at: edit.range.upperBound))
    if crIsText {
      if endsLinesInCR && previous == .cr && text.first == .lf { text = [.cr] + text }
      if (usual == .crlf || endsLinesInCR) && (text.last ?? previous) == .cr && next == .lf { text.append(.cr) }
    } else {
      if previous == .cr && (text.first ?? next) == .lf { text = [.lf] + text }
      if text.last == .cr && next == .lf { text.append(.lf) }
    }
    return Edit(edit.range, text: text)
  }

  /// A client's text with each of its line ends as that one.
  package func stored(_ text: ArraySlice<UInt8>, usual: LineEnding) -> ArraySlice<UInt8> {
    guard crIsText else { return usual.applied(to: text) }
    guard usual == .crlf else { return endsLinesInCR ? text.replacing([.cr, .lf], with: [.cr, .cr, .lf]) : text }
    return ArraySlice(text.split(separator: .lf, omittingEmptySubsequences: false).joined(separator: usual.bytes))
  }
}
