import CaretWorkspace

/// The files of the open documents. It lets go of each when its document closes.
final class DocumentFiles: Listener {
  private var files: [DocumentID: DocumentFile] = [:]

  /// Nil for a document that has no file.
  subscript(document: Document) -> DocumentFile? {
    get { files[document.id] }
    set { files[document.id] = newValue }
  }

  func hear(_ events: [Event]) {
    for case .documentClosed(let document) in events { files.removeValue(forKey: document.id)?.close() }
  }

  /// Waits for every save that is under way.
  func finishSaving() {
    for file in files.values {
      if case .saving(let write) = file.file.state.work { _ = try? write.perform() }
      file.finishSaving()
    }
  }
}
