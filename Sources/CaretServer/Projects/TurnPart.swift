import CaretProjects
import CaretRPC
import CaretStorage
import CaretSystem

/// The part of a turn that a request means: all of it, some files, or what a line of its patch is about.
struct TurnPart: Sendable {
  private enum Scope: String, CaseIterable {
    case hunk, file
  }

  private let paths: [FilePath]?
  private let place: (line: Int, scope: Scope, revision: Int)?

  init(_ call: Call) throws {
    let params = call.params
    paths = try params["files"].given?.elements(atMost: 100_000).map(call.path)
    place = try params["line"].given.map {
      (try $0.integer(), try params["scope"].given?.choice(of: Scope.self) ?? .hunk, try params["revision"].integer())
    }
    if paths != nil && place != nil { throw params["line"].error("cannot be given with files") }
  }

  /// A file that is `named` by itself is meant even if its writer is uncertain. The folders above the files come along.
  func files(of all: [TurnFile], in root: FilePath, _ contents: Contents) throws -> (
    files: [TurnFile], named: Set<FilePath>
  ) {
    var chosen: [TurnFile] = []
    var named: Set<FilePath> = []
    if let place {
      guard place.revision == all.revision else {
        throw RPCError.requestFailed(
          "the turn has gone on since it was shown; show it again", reason: "unknownRevision")
      }
      let patch = Patch(of: all, in: root, isExact: false, contents)
      guard let file = patch.part(at: place.line, isHunk: place.scope == .hunk) else {
        throw RPCError.requestFailed("no \(place.scope.rawValue) on this line", reason: "unknownHunk")
      }
      (chosen, named) = ([file], [file.path])
    } else if let paths {
      // The last name may be a link that the turn changed.
      let wanted = Set(
        paths.map {
          $0.name == "." || $0.name == ".." || $0.name == "" ? $0.canonical : $0.parent.canonical.appending($0.name)
        })
      var found: Set<FilePath> = []
      for file in all {
        let names = [file.path, file.from].compactMap(\.self)
        let reasons = wanted.intersection(names + names.flatMap(\.ancestors))
        if !reasons.isEmpty { chosen.append(file) }
        if !wanted.isDisjoint(with: names) { named.insert(file.path) }
        found.formUnion(reasons)
      }
      if let other = wanted.subtracting(found).min() {
        throw RPCError.requestFailed("the turn did not change \(other)", reason: "unknownEntry")
      }
    } else {
      return (all, [])
    }
    let own = Set(chosen.map(\.path))
    let folders = Set(chosen.flatMap { [$0.path, $0.from].compactMap(\.self).flatMap(\.ancestors) }).subtracting(own)
    return ((all.filter { $0.isFolder && folders.contains($0.path) } + chosen).sorted { $0.path < $1.path }, named)
  }
}
