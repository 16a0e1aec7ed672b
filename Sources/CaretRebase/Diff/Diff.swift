import CaretText

typealias Segment = PositionMap.Segment

extension TextChange {
  /// The change to a text that came whole, found by a diff. Its work is bounded by counts and grows about linearly.
  package init(from before: Rope, to text: ArraySlice<UInt8>) {
    self = before.bytes.withUnsafeBufferPointer { old in
      text.withUnsafeBufferPointer { new in
        TextChange(map: PositionMap(Self.survivors(old, new)), in: before) { edits, oldRange, newRange in
          edits.append(oldRange, view: new.view(newRange))
        }
      }
    }
  }

  private static func survivors(_ old: ByteView, _ new: ByteView) -> [Segment] {
    let stretches = EqualStretches(old: old, new: new).find()
    var matching = Matching(
      old: Tokens(old, keepingWhole: stretches.map { $0.old..<$0.oldEnd }),
      new: Tokens(new, keepingWhole: stretches.map { $0.new..<$0.newEnd }))
    matching.run()
    var builder = SegmentBuilder(old: old, new: new)
    return builder.segments(of: matching)
  }
}
