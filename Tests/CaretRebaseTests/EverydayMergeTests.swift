import Testing

/// Small unsaved edits under everyday rewrites. Each ends as its typist would want, or as a conflict that keeps the typing.
@Suite struct EverydayMergeTests {
  /// In each text `¶` is a line end. In `live`, the typed text lies in « », and what it erased in ‹ ›. In `incoming`, it
  /// belongs at §; without one, only a conflict will do.
  static let cases: [(live: String, incoming: String)] = [
    // A function is extracted.
    (
      "def run(p):¶  rows = read(p)¶  rows = clean(rows)¶«  log(rows)¶»  save(rows)¶",
      "def load(p):¶  rows = read(p)¶  rows = clean(rows)¶  return rows¶¶def run(p):¶  rows = load(p)¶§  save(rows)¶"
    ),
    (
      "def run(p):¶  rows = read(p)¶«  check(rows)¶»  rows = clean(rows)¶  save(rows)¶",
      "def load(p):¶  rows = read(p)¶§  rows = clean(rows)¶  return rows¶¶def run(p):¶  rows = load(p)¶  save(rows)¶"
    ),
    (
      "fn main() {¶  let c = parse(args«, true»);¶  verify(&c, limits);¶  go(c);¶}¶",
      "fn setup() -> C {¶  let c = parse(args§);¶  verify(&c, limits);¶  c¶}¶¶fn main() {¶  let c = setup();¶  go(c);¶}¶"
    ),
    (
      "def a():¶  x = fetch(url)¶  return x¶¶def b():¶«  warm()¶»  y = fetch(url)¶  return y¶",
      "def a():¶  return get()¶¶def b():¶§  return get()¶"
    ),
    ("def area(r):¶  v = PI * r * r¶«  v = round(v)¶»  return v¶", "def area(r):¶  return PI * r * r¶"),
    // A block is wrapped, or unwrapped.
    ("def f():¶  a()¶  b()¶«  c()¶»", "def f():¶  try:¶    a()¶    b()¶  except E:¶    pass¶§"),
    ("def f():¶«  c()¶»  a()¶  b()¶", "def f():¶§  with lock:¶    a()¶    b()¶"),
    ("void f() {¶  a();¶«  c();¶»  b();¶}¶", "void f() {¶  for (;;) {¶    a();¶  }¶§  b();¶}¶"),
    ("void f() {¶  a();¶«  c();¶»  b();¶}¶", "void f() {¶  a();¶§  if (x) {¶    b();¶  }¶}¶"),
    ("def f\n  a\n«  c\n»  b\nend\n", "def f\n  if x\n    a\n  end\n§  b\nend\n"),
    ("if ok:¶  a()¶«  c()¶»b()¶", "a()¶b()¶"),
    ("if [ x ]; then¶  a¶«  c¶»fi¶b¶", "if [ x ]; then¶  if [ y ]; then¶    a¶  fi¶§fi¶b¶"),
    ("<ul>¶  <li>a</li>¶«  <li>c</li>¶»</ul>¶", "<ul>¶  <li>b</li>¶  <li>a</li>¶§</ul>¶"),
    (
      "func f() {¶\terr := g()¶«\tlog(err)¶»\treturn¶}¶",
      "func f() {¶\terr := g()¶§\tif err != nil {¶\t\tpanic(err)¶\t}¶\treturn¶}¶"
    ),
    // A signature changes.
    ("def send(to, body«, cc»):¶  post(to)¶", "async def send(to, body§):¶  await post(to)¶"),
    ("def send(to, body«=None»):¶  post(to)¶", "def send(self, to, body§):¶  post(to)¶"),
    ("int sum(int a, ‹int›«long» b) {¶", "static int sum(int a, § b) {¶"),
    ("f(a, b«, c»)¶", "f(¶    a,¶    b§,¶)¶"),
    ("open(path, ‹'r'›«'w'»)¶", "open(path, 'rb')¶"),
    ("go(a«, fast»)¶", "go(a, slow)¶"),
    ("def f(x):¶  return x« * 2»¶", "def f(x: int) -> int:¶  return x§¶"),
    ("def f(tax):¶«  check(tax)¶»  return 1¶", "def f():¶  return 1¶"),
    // A list is renumbered or sorted.
    ("1. mix¶2. bake« well»¶3. cool¶", "1. heat¶2. mix¶3. bake§¶4. cool¶"),
    ("1. mix¶2. bake¶3. cool« down»¶", "1. bake¶2. cool§¶"),
    ("- pear¶- fig« (dried)»¶- apple¶", "- apple¶- fig§¶- pear¶"),
    ("enum C {¶  A = 1,¶  B = 2,¶«  D = 9,¶»}¶", "enum C {¶  A = 0,¶  B = 1,¶§}¶"),
    ("import os¶«import re¶»import sys¶¶x = 1¶", "import os¶import sys¶import re¶¶x = 1¶"),
    // Keys are nested or renamed.
    ("host: a¶port: ‹80›«81»¶", "server:¶  host: a¶  port: §¶"),
    ("host: a¶port: 80¶«debug: on¶»name: x¶", "server:¶  host: a¶  port: 80¶§name: x¶"),
    ("{¶  \"a\": 1,¶  \"b\": ‹2›«3»¶}¶", "{¶  \"all\": {¶    \"a\": 1,¶    \"b\": §¶  }¶}¶"),
    ("[db]¶user = a¶«pool = 4¶»¶[web]¶port = 1¶", "[web]¶port = 1¶¶[db]¶user = a¶§"),
    ("a:¶  x: 1¶«  y: 2¶»b:¶  x: 1¶", "b:¶  x: 1¶"),
    ("«retries: 2¶»a: 1¶b: 2¶c: 3¶", "a: 1¶b: 2¶c: 3¶retries: 5¶"),
    // Half-typed code.
    ("def f(xs):¶  n=len(xs)¶«  print(n, ¶»  return n¶", "def f(xs):¶  n = len(xs)¶§  return n¶"),
    ("x=[1,2]¶«y = \"hal¶»z=3¶", "x = [1, 2]¶§z = 3¶"),
    ("function f(){¶  a()¶«  if (x) {¶»  b()¶}¶", "function f() {¶  a();¶§  b();¶}¶"),
    ("total = price«.»¶show(total)¶", "total = price§¶show(total, end='')¶"),
    ("a = load(«pa»)¶b=2¶", "a = load(§)¶b = 2¶"),
    (
      "«/** Adds. */¶»int add() {¶  return 1;¶}¶¶int sub() {¶  return 2;¶}¶",
      "int sub() {¶  return 2;¶}¶¶§int add() {¶  return 1;¶}¶"
    ),
    ("«// Slow.¶»int add() {¶  return 1;¶}¶¶int sub() {¶  return 2;¶}¶", "int sub() {¶  return 2;¶}¶"),
    ("We met at «half past »noon, and¶left at two.¶", "We met at §noon, and left¶at three.¶"),
    ("const n = 1;¶use(n);¶«use(n + 1);¶»", "const count = 1;¶use(count);¶"),
  ]

  @Test(arguments: cases.indices) func nothingIsSilentlyWrong(index: Int) {
    let (drawn, incoming) = (
      Self.cases[index].live.replacing("¶", with: "\n"), Self.cases[index].incoming.replacing("¶", with: "\n")
    )
    let typed = String(drawn.drop { $0 != "«" }.dropFirst().prefix { $0 != "»" })
    let erased = String(drawn.drop { $0 != "‹" }.dropFirst().prefix { $0 != "›" })
    let base = drawn.replacing("«\(typed)»", with: "").filter { $0 != "‹" && $0 != "›" }
    let live = drawn.replacing("‹\(erased)›", with: "").filter { $0 != "«" && $0 != "»" }
    let result = merged(base, live: live, incoming: incoming.replacing("§", with: erased))
    if result.count > 1 {
      #expect(result[0].contains(typed))
    } else {
      #expect(incoming.contains("§") && result[0] == incoming.replacing("§", with: typed), "\(result)")
    }
  }
}
