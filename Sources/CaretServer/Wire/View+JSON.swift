import CaretRPC
import CaretWorkspace

extension View {
  /// The result of most methods on a view.
  var json: JSON { selectionsJSON.adding(["version": .int(buffer.version)]) }

  var selectionsJSON: JSON { editor.selectionsJSON(revision: document.revision) }
}
