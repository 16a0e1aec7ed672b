import CaretEditing
import CaretLayout
import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// What `caret/editors` says of one document, as values for any thread.
struct OpenFileSummary: Sendable {
  /// A view's further selections are only counted, and a longer selected text is cut.
  private static let mostSelections = 10
  private static let longestText = 2000

  private let uri: String
  /// Each way that a client came to the file, but for remote ones, which could hang.
  private let localPaths: [FilePath]
  private let isSecretByRemotePath: Bool
  private let live: Rope
  private let saved: Rope
  /// Each with its primary selection first.
  private let views: [(client: String?, selections: [Selection], count: Int)]

  init(_ document: Document, _ lookout: Lookout) {
    uri = document.location.uri
    let paths = Set([uri] + document.buffers.map(\.uri)).compactMap(FileURI.path(of:))
    let remote = paths.filter(FileSystem.isRemote)
    localPaths = paths.filter { !remote.contains($0) }
    isSecretByRemotePath = remote.contains { lookout.secrecy(of: $0) != nil }
    live = document.text
    saved = document.saved?.text ?? Rope()
    views = document.views.filter(\.hasCaret).map { view in
      let all = view.selections
      let others = all.all.lazy.filter { $0 != all.primary }.prefix(Self.mostSelections - 1)
      return (view.buffer.client.name, [all.primary] + others, all.all.count)
    }
  }

  var isSecret: Bool { isSecretByRemotePath || localPaths.contains { Secrecy.of($0) != nil } }

  func json(_ encoding: PositionEncoding) -> JSON {
    let described = views.map { view -> JSON in
      [
        "client": view.client.map(JSON.string) ?? .null, "selectionCount": .int(view.count),
        "selections": .array(view.selections.map { json(of: $0, encoding) }),
      ]
    }
    return ["uri": .string(uri), "unsaved": .bool(live != saved), "views": .array(described)]
  }

  private func json(of selection: Selection, _ encoding: PositionEncoding) -> JSON {
    let end = live.scalarStart(at: min(selection.end, selection.start + Self.longestText))
    return [
      "anchor": .position(selection.anchor, in: live, encoding),
      "active": .position(selection.active, in: live, encoding),
      "text": .text(LineEnding.lf.applied(to: live.bytes(in: selection.start..<end)[...])),
      "isCut": .bool(end < selection.end),
    ]
  }
}

extension View {
  /// False for a view that only carries a buffer's marks, and is in no window.
  fileprivate var hasCaret: Bool {
    if hasViewport || !selections.primary.isEmpty { return true }
    return editor.marks.isEmpty && !buffer.views.contains(where: \.hasViewport)
  }

  private var hasViewport: Bool { editor.display.scroller != nil }
}
