import CaretText

/// Which typing is merged with a file's new text, and from where.
extension Document {
  /// A pause of this many milliseconds ends a run of typing.
  package static let typingPause = 3000
  /// Leftovers stay once typing has been done on more texts than this since they came.
  private static let longestDetour = 8

  func change(ofFileTo contents: ArraySlice<UInt8>, from base: Snapshot?) -> FileChange {
    var stays = filePast.stays
    if let known = base ?? (stays.isEmpty ? Snapshot(text: Rope()) : nil) {
      stays = [FilePast.Stay(disk: known, arrival: known)]
    }
    let present = stays.count - 1
    stays[present].departure = snapshot
    let firstUnsaved = stays.lastIndex { $0.savedThrough != nil }.map { $0 + 1 } ?? 0
    let returnedTo = stays.lastIndex { $0.disk.text.equals(contents) }

    var starts = [present]
    var detour: FileChange.Route?
    if let returnedTo, returnedTo >= firstUnsaved {
      starts = [returnedTo]
    } else {
      // A return to a text from before a save is meant, as `git checkout .` is.
      if returnedTo == nil { starts = possibleBases(among: stays, firstUnsaved: firstUnsaved) + starts }
      let clean = stays[firstUnsaved...].lastIndex { !$0.hasLeftovers && !$0.isOvertaken }
      if stays[present].hasLeftovers, let clean {
        let around = route(through: stays[clean...])
        if around.legs.count <= Self.longestDetour { detour = around }
      }
    }
    var routes = starts.map { route(through: stays[$0...]) }
    // What the file has held since the writer read it is now only in the document, as unsaved typing is.
    if let base { routes[0].overtaken = filePast.stays.reversed().prefix { $0.disk.text != base.text }.count }
    return FileChange(
      text: contents, live: snapshot, routes: routes, detour: detour, onDisk: filePast.stays.suffix(3).map(\.disk.text),
      remembered: remembered, reviewing: reviewing)
  }

  /// The past stays whose text a writer may have read without typing that still counts as unsaved: it is part of a run
  /// that is going on, or an earlier writer has left it out already.
  private func possibleBases(among stays: [FilePast.Stay], firstUnsaved: Int) -> [Int] {
    guard firstUnsaved > 0 else { return [] }
    let run = startOfRun
    var first = stays.firstIndex { $0.savedThrough ?? -1 >= run } ?? stays.count - 1
    first = min(first, stays[firstUnsaved...].firstIndex(where: \.isOvertaken) ?? first)
    while first > 0 && stays[first].isOvertaken { first -= 1 }
    return Array(first..<stays.count - 1)
  }

  /// The first revision of the typing that is going on, if any is.
  private var startOfRun: Int {
    var start = Int.max
    var next = clock()
    for commit in history.commits.reversed() {
      guard next - commit.time < Self.typingPause else { break }
      guard commit.cause == .typing || commit.cause == .command else { continue }
      start = commit.revision
      next = commit.time
    }
    return start
  }

  private func route(through stays: ArraySlice<FilePast.Stay>) -> FileChange.Route {
    var ends: [(base: Snapshot, live: Snapshot)] = []
    for (index, stay) in zip(stays.indices, stays) {
      if ends.last?.live.text.isIdentical(to: stay.arrival.text) == true {
        ends[ends.count - 1].live = stay.departure
      } else if ends.isEmpty {
        ends.append((stay.disk, stay.departure))
      } else if stay.hasTyping || index == stays.endIndex - 1 {
        ends.append((stay.arrival, stay.departure))
      }
    }
    let legs = ends.map { base, live in
      FileChange.Leg(base: base.text, live: live.text, typed: changes(from: base, to: live))
    }
    return FileChange.Route(
      legs: legs, hasLeftovers: stays.first?.hasLeftovers == true,
      overtaken: stays.contains { $0.savedThrough != nil } ? stays.count - 1 : 0)
  }

  /// Nil unless the history still has them all.
  private func changes(from first: Snapshot, to last: Snapshot) -> [EditList]? {
    guard let start = first.revision, let end = last.revision, start <= end else { return nil }
    return commits(since: start)?.prefix(end - start).map(\.edits)
  }
}
