import CaretRPC
import CaretText

extension Position {
  init(wire field: Field) throws(RPCError) {
    self.init(line: try field["line"].integer(), character: try field["character"].integer())
  }

  var wire: JSON { ["line": .int(line), "character": .int(character)] }
}
