import CaretRebase
import CaretText

let rebase = Rebase(from: "sum(price,tax)", to: "sum(\n  price,\n  tax\n)")
let selection = rebase.map(Selection(anchor: 10, active: 13))
print("tax is now at bytes \(selection.range)")
