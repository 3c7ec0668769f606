// driver.py for the npm packages. The arguments are the stage and the package's directory.
const fs = require("fs");
const [stage, directory] = process.argv.slice(2);
const ort = require(directory);
const options = {
  graphOptimizationLevel: "disabled",
  intraOpNumThreads: 1,
  logSeverityLevel: 4,
};
const say = (text) => fs.writeSync(1, "@" + JSON.stringify(text) + "\n");

let unreleased = 0;

async function attempt(model) {
  let session;
  try {
    session = await ort.InferenceSession.create(model, options);
    if (stage === "run") await session.run({});
    return "";
  } catch (error) {
    return String(error);
  } finally {
    if (session?.release) await session.release();
    // Old releases free a session, and its threads, only when it is collected.
    else if (session && ++unreleased % 4 === 0) global.gc();
  }
}

async function main() {
  ort.env.logLevel = "fatal";
  if (ort.env.wasm) ort.env.wasm.numThreads = 1;
  say(require(directory + "/package.json").version);
  for (const line of fs.readFileSync(0, "ascii").split("\n"))
    if (line) say(await attempt(new Uint8Array(Buffer.from(line, "base64"))));
}

main();
