// Runs the package's own Python, away from the page's thread.
const pyodideUrl = new URL(new URLSearchParams(location.search).get("pyodide"), location.href);

async function start() {
  const models = fetch("gpuedu.zip", { cache: "no-cache" }).then((reply) => reply.arrayBuffer());
  importScripts(pyodideUrl);
  const python = await loadPyodide({ indexURL: new URL(".", pyodideUrl).href });
  python.unpackArchive(await models, "zip");
  return python.pyimport("gpuedu.explorers.browser").respond;
}

const ready = start();
ready.catch(() => {}); // reported in answer to each request, below

onmessage = async ({ data: { id, request } }) => {
  try {
    const respond = await ready;
    postMessage({ id, answer: JSON.parse(respond(JSON.stringify(request))) });
  } catch (error) {
    postMessage({ id, error: String(error) });
  }
};
