import CaretRPC
import CaretWorkspace

/// How any operation on the workspace gets off the loop. A short one runs on the document itself, and a long one on
/// its `StandIn`, with the same outcome.
///
/// An operation must reach the workspace only through its argument.
extension Server {
  /// For an operation that changes nothing. Others go on using the document meanwhile.
  func study<Part: DocumentPart, Value: Sendable>(
    _ part: Part, cost: Int, _ operation: @escaping @Sendable (Part) throws -> Value,
    then finish: @escaping (Value) throws -> Reply
  ) -> Reply {
    let inPlace = { try finish(operation(part)) }
    let offLoop = {
      let standIn = StandIn(for: part)
      return Reply.Job(
        { try standIn.work { (copy: Part) in Result { try operation(copy) } }?.get() },
        then: { try $0.map(finish) ?? inPlace() })
    }
    return .later(Reply.Work(cost: cost, inPlace: inPlace, offLoop: offLoop))
  }

  /// For an operation that changes a document, whose events are then published. Messages about that document wait for it.
  ///
  /// - Parameters:
  ///   - cost: what it takes besides carrying the document's views along.
  ///   - again: what to do if the document was changed all the same. By default the operation runs once more, so give
  ///     one if that holds offsets, or anything else that is true of one text only.
  func change<Part: DocumentPart, Value: Sendable>(
    _ part: Part, cost: Int, again: (() throws -> Reply)? = nil,
    _ operation: @escaping @Sendable (Part) throws -> (value: Value, events: [Event]),
    then finish: @escaping (Value) throws -> Reply
  ) -> Reply {
    let document = part.document
    let inPlace = { [self] in
      loans.note(document, wasOvertaken: false)
      let (value, events) = try operation(part)
      publish(events)
      return try finish(value)
    }
    let offLoop = { [self] in
      let standIn = StandIn(for: part)
      let work: @Sendable () -> Parcel<Result<(value: Value, events: [Event]), any Error>?> = {
        Parcel(contents: standIn.work { (copy: Part) in Result { try operation(copy) } })
      }
      return Reply.Job(borrowing: document, work) { [self] parcel in
        guard let outcome = parcel.contents else { return try inPlace() }
        let isTaken = standIn.handOver(to: document)
        loans.note(document, wasOvertaken: !isTaken && document.isOpen)
        guard document.isOpen else { throw RPCError.unknownDocument(document.location.uri) }
        guard isTaken else { return try again?() ?? change(part, cost: cost, operation, then: finish) }
        publish(try outcome.get().events)
        return try finish(outcome.get().value)
      }
    }
    let total = loans.mayLend(document) ? cost + document.followingCost : 0
    return .later(Reply.Work(cost: total, inPlace: inPlace, offLoop: offLoop))
  }

  /// The same for an operation that gives only events.
  func update<Part: DocumentPart>(
    _ part: Part, cost: Int, again: (() throws -> Reply)? = nil,
    _ operation: @escaping @Sendable (Part) throws -> [Event],
    then finish: @escaping () throws -> Reply = { .now(.null) }
  ) -> Reply {
    change(part, cost: cost, again: again, { ((), try operation($0)) }, then: finish)
  }

  /// Takes steps that no client waits for. `report` is told if one fails.
  func runChore(about document: Document, _ steps: @escaping () throws -> Reply, report: @escaping (any Error) -> Void)
  {
    Errand(.chore, in: self, about: { document }, done: { if case .failure(let error) = $0 { report(error) } }).run(
      steps)
  }
}

/// Brings a stand-in's events to the loop. The thread that made them is done with them.
private struct Parcel<Contents>: @unchecked Sendable {
  let contents: Contents
}
