import CaretSystem
import Testing

@Suite struct SchedulerTests {
  @Test func timersFireByTheirTimeAndThenInTheOrderSet() {
    var now = 0
    let scheduler = Scheduler { now }
    var fired: [Int] = []
    let delay = { (number: Int) in number * 37 % 11 }
    for number in 0..<100 {
      let timer = scheduler.after(milliseconds: delay(number)) { fired.append(number) }
      if number.isMultiple(of: 3) { timer.cancel() }
    }
    now = 20
    scheduler.fireDueTimers()
    #expect(fired == (0..<100).filter { !$0.isMultiple(of: 3) }.sorted { (delay($0), $0) < (delay($1), $1) })
    #expect(scheduler.timeout == nil)
  }

  @Test func aSharedLoopComesUpForAirBetweenTimers() {
    var now = 0
    let scheduler = Scheduler { now }
    scheduler.isShared = true
    for _ in 0..<5 { scheduler.after(milliseconds: 0) { now += 2 } }
    scheduler.fireDueTimers()
    #expect(now == 4 && scheduler.timeout == 0)
  }
}
