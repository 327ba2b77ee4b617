// Carries form values to Python and its answers back. All of the models are in Python.
(() => {
  const script = document.currentScript;
  const python = startPython(); // at once: it takes far longer than the rest of the page
  if (document.readyState === "loading") document.addEventListener("readystatechange", connect, { once: true });
  else connect();

  function connect() {
    document.querySelectorAll("form[data-explorer]").forEach(connectExplorer);
    document.querySelectorAll("form[data-question]").forEach(connectQuestion);
  }

  function startPython() {
    if (location.protocol === "file:") {
      return () => Promise.reject("Python cannot start from a file. Serve the book: make serve");
    }
    const url = new URL("gpuedu-worker.js", script.src);
    url.searchParams.set("pyodide", script.dataset.pyodide);
    const worker = new Worker(url);
    const waiting = new Map();
    const failed = new Promise((_, reject) => (worker.onerror = () => reject(trouble())));
    failed.catch(() => {}); // shown by whichever form asks first
    let next = 0;
    worker.onmessage = ({ data: { id, answer, error } }) => {
      const { resolve, reject } = waiting.get(id);
      waiting.delete(id);
      if (error) reject(trouble(error));
      else resolve(answer);
    };
    return (request) => {
      const answered = new Promise((resolve, reject) => waiting.set(next, { resolve, reject }));
      worker.postMessage({ id: next++, request });
      return Promise.race([answered, failed]);
    };
  }

  function trouble(error) {
    if (error) console.error(error);
    return "Python did not load. Reload the page to try again.";
  }

  // Asks about the form as it is now. Input that arrives meanwhile is sent as soon as the answer
  // comes, so a drag never builds a queue, and what is set while Python loads is not lost.
  function updater(form, request, show) {
    const status = form.querySelector(".gpuedu-status");
    let busy = false;
    let stale = false;
    return async () => {
      stale = true;
      if (busy) return;
      busy = true;
      form.setAttribute("aria-busy", "true");
      if (!("live" in form.dataset)) status.textContent = "Starting Python…";
      try {
        while (stale) {
          stale = false;
          show(await python(request(Object.fromEntries(new FormData(form)))));
        }
        form.dataset.live = "";
        status.textContent = "";
      } catch (message) {
        status.textContent = message;
      }
      busy = false;
      form.removeAttribute("aria-busy");
      form.dispatchEvent(new Event("gpuedu:updated"));
    };
  }

  function connectExplorer(form) {
    const { explorer, start } = form.dataset;
    const update = updater(
      form,
      (inputs) => ({ explorer, start, inputs }),
      ({ svg, sentence }) => {
        form.querySelector(".gpuedu-picture").innerHTML = svg;
        form.querySelector(".gpuedu-sentence").textContent = sentence;
      },
    );
    const refresh = () => {
      form.querySelectorAll("input[type=range]").forEach(showReading);
      update();
    };
    form.addEventListener("input", refresh);
    form.querySelectorAll("[data-nudge]").forEach((button) =>
      button.addEventListener("click", () => {
        button.parentElement.querySelector("input").stepUp(Number(button.dataset.nudge));
        refresh();
      }),
    );
    form.addEventListener("submit", (event) => event.preventDefault());
    // The theme turns the page on an arrow key unless it knows that a control has the focus.
    form.addEventListener("keydown", (event) => event.stopPropagation());
    refresh();
  }

  function showReading(slider) {
    const { stops } = slider.dataset;
    const reading = stops ? JSON.parse(stops)[slider.value] : slider.valueAsNumber.toLocaleString("en");
    slider.setAttribute("aria-valuetext", reading);
    slider.parentElement.querySelector("b").textContent = reading;
  }

  function connectQuestion(form) {
    const verdict = form.querySelector(".gpuedu-verdict");
    const check = updater(
      form,
      ({ reply }) => ({ question: form.dataset.question, reply: reply ?? "" }),
      ({ correct, message }) => {
        verdict.textContent = message;
        verdict.dataset.correct = correct;
      },
    );
    form.addEventListener("input", () => (verdict.textContent = ""));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      check();
    });
  }
})();
