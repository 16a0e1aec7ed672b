/// How a view cuts paragraphs into rows and counts display columns.
package struct RowLayout: Equatable, Sendable {
  package var tabWidth = 8
  /// Nil for no soft wrap.
  package var wrapColumn: Int?

  package init() {}
}
