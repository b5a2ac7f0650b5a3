// Runs in each page of the load benchmark. The clock is here, so the driver's delays are not in it.
{
  const one = selector => document.querySelector(selector)
  const keyed = key => `[class*="st-key-${key}-"]`
  const isIdle = () => one('[data-test-script-state="notRunning"]')
  const failure = () =>
    one('.ag-error:not([data-stale="true"] *), [data-testid="stException"]')?.textContent
  // The buttons under an answer are sent after it, and have new keys for each question.
  const answerKey = () => one(keyed('right'))?.className.match(/st-key-\S+/)[0]

  const until = test => new Promise((resolve, reject) => {
    const observer = new MutationObserver(() => check())
    const timer = setTimeout(() => { observer.disconnect(); reject(Error('No reply.')) }, 120000)
    const check = () => {
      if (test()) { observer.disconnect(); clearTimeout(timer); resolve() }
    }
    const attributeFilter = ['class', 'data-test-script-state']
    observer.observe(document, {childList: true, subtree: true, attributeFilter})
    check()
  })

  window.select = async selector => {
    await until(() => one(selector))
    one(selector).focus({preventScroll: true})
    one(selector).select()
  }

  let enteredAt, before, oldFailure
  addEventListener('keydown', event => {
    [enteredAt, before, oldFailure] = [event.timeStamp, answerKey(), failure()]
    window.timed = event.key == 'Enter' && event.target.closest('.st-key-question') && timeAnswer()
  }, true)

  const timeAnswer = async () => {
    await until(() => (answerKey() ?? before) != before || (failure() ?? oldFailure) != oldFailure)
    if (!document.hidden) await new Promise(requestAnimationFrame)
    const answered = performance.now()
    await until(isIdle)
    return [answered - enteredAt, performance.now() - enteredAt, failure() ?? '']
  }
  window.times = () => window.timed

  // Both are the starts of widgets' keys. False if there is no such button.
  window.clickAndAwait = async (button, expected) => {
    const target = one(`${keyed(button)} button:enabled`)
    if (!target) return false
    target.click()
    await until(() => isIdle() && (one(keyed(expected)) || failure()))
    if (failure()) throw Error(failure())
    return true
  }

  // Each render costs the same however few messages it takes in. The delay counts in the times.
  const takeMessagesTogether = () => {
    const listen = WebSocket.prototype.addEventListener
    WebSocket.prototype.addEventListener = function (type, handler) {
      const held = []
      const hold = event => held.push(event) == 1 && setTimeout(() => held.splice(0).forEach(handler), 50)
      listen.call(this, type, type == 'message' ? hold : handler)
    }
  }

  // The page still gets everything, but does not draw its charts.
  window.spareDrawing = async libraries => {
    takeMessagesTogether()
    await until(() => document.head)
    const nothing = 'data:text/javascript,export default () => null'
    const imports = Object.fromEntries(libraries.map(path => [path, nothing]))
    const textContent = JSON.stringify({imports})
    document.head.append(Object.assign(document.createElement('script'), {type: 'importmap', textContent}))
  }
}
