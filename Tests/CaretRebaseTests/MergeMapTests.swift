import CaretText
import Testing

@testable import CaretRebase

@Suite struct MergeMapTests {
  /// In repetitive text, the way through the base can lead other bytes to the place of typed ones.
  @Test func noByteOfTheResultComesFromTwoPlaces() {
    let base = Rope("abab")
    let same = TextChange(EditList(), in: base)
    let typing = TextChange(EditList([Edit(4..<4, "b")]), in: base)
    let merge = Merge(typing: typing, incoming: same, adjusted: same, typed: [.init(old: 4, new: 1, length: 1)])
    let images: [Int?] = (0..<5).map { merge.change.map.image(ofByte: $0) }
    #expect(images == [0, nil, 2, 3, 1])
  }
}
