import CaretEditing
import CaretLayout
import CaretText

/// One place where a client shows a document: an `Editor` that the document keeps on its present text.
package final class View {
  /// The scrolling that was sent after changes which the client may yet turn out to have dropped.
  struct Unconfirmed {
    var version: Int
    /// The count of changes sent before it.
    var changeCount: Int
    var didScroll = false
    var didReveal = false
  }

  /// All that an operation can change.
  struct State {
    var editor: Editor
    var unconfirmed: Unconfirmed?
  }

  package let name: String
  /// Counts the document's views in the order that they began, from zero.
  package let serial: Int
  package unowned let buffer: Buffer
  /// The colour that its client chose, if any.
  package var chosenTint: Tint?
  var state: State { didSet { document.noteChange() } }
  /// For a stand-in's copy, the view that it stands for.
  private var standsFor: View?

  init(name: String, serial: Int, buffer: Buffer) {
    (self.name, self.serial, self.buffer) = (name, serial, buffer)
    state = State(editor: Editor(text: buffer.document.text, formerLineEnding: buffer.document.formerLineEnding))
    bufferDidOpen()
  }

  init(copying other: View, in buffer: Buffer) {
    (name, serial, self.buffer) = (other.name, other.serial, buffer)
    (state, chosenTint, standsFor) = (other.state, other.chosenTint, other)
  }

  /// Set what changes no text or selection here. Every action goes through `update`.
  package var editor: Editor {
    _read { yield state.editor }
    _modify { yield &state.editor }
  }

  /// What its events name.
  var original: View { standsFor ?? self }
  package var document: Document { buffer.document }
  package var selections: SelectionSet { editor.selections }
  package var tint: Tint { chosenTint ?? Tint(number: serial) }

  /// Runs one action of the editor, and commits the change that it made.
  package func update(_ action: (inout Editor) throws -> Editor.Update) throws -> [Event] {
    // An editor refuses what would make its own text too long, but knows nothing of the other documents.
    let before = document.isShortOfRoom ? editor : nil
    let update = try action(&editor)
    var events: [Event] = []
    if let change = update.change {
      do { try document.checkRoom(forGrowth: change.edits.growth) } catch {
        editor = before ?? editor
        throw error
      }
      events = try document.commit(
        Transaction(
          change: change, author: Author(buffer.client, buffer: buffer.serial, view: serial), cause: .command,
          movedOwnSelections: update.movedSelections))
    } else if update.movedSelections {
      events.append(.selections(original, isKnown: false))
    }
    add(update.display, to: &events)
    return events
  }

  /// The client says where its selections are.
  package func setSelections(_ selections: SelectionSet, side: Side = .right, revealing: Bool) -> [Event] {
    editor.setSelections(selections, side: side)
    var events: [Event] = [.selections(original, isKnown: true)]
    if revealing { add(editor.reveal(.selection).display, to: &events) }
    return events
  }

  /// Takes a viewport that the client reported while it looked at the text of `viewpoint`.
  package func setViewport(_ viewport: Viewport, seenFrom viewpoint: Viewpoint) throws -> [Event] {
    guard !viewpoint.isCurrent, let missing = buffer.backlog.missing?.change else {
      return try update { $0.setViewport(viewport) }
    }
    return try update { $0.setViewport(viewport, reportedBefore: missing) }
  }

  func follow(_ transaction: Transaction, adding events: inout [Event]) {
    guard !transaction.isCommand(of: self) else {
      if transaction.movedOwnSelections { events.append(.selections(original, isKnown: false)) }
      return
    }
    let origin: ChangeOrigin =
      switch transaction.cause {
      case .typing: transaction.isTyping(in: buffer) ? .ownTyping : .other
      case .command: .other
      case .opening, .replacement, .discard, .review, .disk: .replacement
      }
    let update = editor.follow(transaction.change, from: origin, recall: transaction.recall)
    if update.movedSelections { events.append(.selections(original, isKnown: origin == .ownTyping)) }
    add(update.display, to: &events)
  }

  func bufferDidOpen() {
    editor.defaultLineEnding = buffer.form.lineEnd ?? .lf
    editor.encoding = buffer.encoding
    state.unconfirmed = nil
  }

  /// A client that typed before it applied a change dropped that, and so all that came after it.
  func resendDropped(adding events: inout [Event]) {
    events.append(.selections(original, isKnown: false))
    guard let sent = state.unconfirmed, sent.version != buffer.version else { return }
    state.unconfirmed = nil
    guard sent.changeCount > buffer.backlog.acknowledged else { return }
    add(editor.repeatScrolling(offset: sent.didScroll, reveal: sent.didReveal).display, to: &events)
  }

  private func add(_ scrolling: [Display.Event], to events: inout [Event]) {
    for event in scrolling {
      if !buffer.backlog.isCaughtUp { noteUnconfirmed(event) }
      events.append(.display(original, event))
    }
  }

  private func noteUnconfirmed(_ event: Display.Event) {
    var sent = Unconfirmed(version: buffer.version, changeCount: buffer.backlog.sent)
    if let earlier = state.unconfirmed, earlier.changeCount > buffer.backlog.acknowledged {
      sent.didScroll = earlier.didScroll
      sent.didReveal = earlier.didReveal
    }
    switch event {
    case .viewport: sent.didScroll = true
    case .reveal(let reveal):
      sent.didReveal = true
      if reveal.scrollTop != nil || reveal.scrollLeft != nil { sent.didScroll = true }
    }
    state.unconfirmed = sent
  }
}
