import CaretLayout
import CaretRebase

/// Something that happened in the workspace.
///
/// Whatever changes the workspace returns its events, in order, once the text and every view agree. They speak of the
/// workspace as it is then, so hand them on before changing it again.
package enum Event {
  /// The text changed. It follows the events for single buffers and views that the change caused.
  case committed(Document, Commit, TextChange)
  /// Its file was saved, or seen to hold another text.
  case fileHolds(Document)
  /// Before `fileHolds`, if the file has that text by a save: it is no outside writer's. `from` is nil for a new file.
  case saved(Document, from: Rope?, to: Rope)
  case documentClosed(Document)
  /// Hunks began or ended, other than by a commit.
  case reviewed(Document)
  /// The document now stands for another file, because a link was turned.
  case moved(Document, from: Location)
  /// The document's file was renamed. The document stays where it is, and its clients open the new location.
  case fileRenamed(Document, to: Location)

  /// The client opened the document, perhaps once more.
  case opened(Buffer)
  case closed(Buffer)
  /// What the client must apply.
  case edits(Buffer, Delivery, Cause)
  /// The same, for a change that is too long to apply between two keys.
  case piece(Buffer, Piece, Cause)
  /// Edits of `before` that a client without the extension is to be asked to apply. `number` is the `Offer`'s.
  case offered(Buffer, EditList, before: Rope, number: Int)
  /// The daemon knows anew which text a client without the extension has.
  case reported(Buffer)
  /// The client must send a whole text, or open the document again.
  case outOfSync(Buffer)
  case conflicts(Buffer, [Merge.Conflict])

  /// `isKnown` is true if the view's own client made the change, and needs no telling.
  case selections(View, isKnown: Bool)
  case display(View, Display.Event)
  case viewClosed(View)
}
