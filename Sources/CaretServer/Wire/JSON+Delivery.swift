import CaretRPC
import CaretText
import CaretWorkspace

extension JSON {
  /// The fields of `caret/didChange` that say what to do to the text.
  init(_ delivery: Delivery, to holding: Holding) {
    let (before, after, encoding) = (delivery.before, delivery.after, holding.encoding)
    guard let lines = holding.lines else {
      self = ["edits": .edits(delivery.shown, in: before, encoding)]
      return
    }
    let size = delivery.edits.footprint + delivery.edits.count * Self.rangeSize
    let confined = lines.confining(delivery.edits, from: before, to: after, encoding)
    self = [
      "edits": .written(size: size) {
        $0.write(.edits(holding.form.shown(confined, of: before), in: before, encoding))
      },
      "lines": .written(size: 4 * size) { writer in
        let swaps = HeldLines.swaps(for: confined, from: before, to: after, holding).map { swap -> JSON in
          let text = swap.new.map { holding.form.shown(after.bytes(in: $0)[...]) }
          let new = text?.split(separator: .lf, omittingEmptySubsequences: false).map(JSON.text) ?? []
          return ["start": .int(swap.lines.lowerBound), "end": .int(swap.lines.upperBound), "lines": .array(new)]
        }
        writer.write(.array(swaps))
      },
      "finalEol": .bool(lines.end(of: after, encoding) < after.count),
    ]
  }
}
