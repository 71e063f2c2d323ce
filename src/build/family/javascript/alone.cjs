// Loads a source and its own modules as Node.js would if no package.json lay above them.
const fs = require("fs");
const Module = require("module");

const { runMain } = Module;
const load = Module._extensions[".js"];
const isOwn = (file) => file.endsWith(".js") && !file.includes("node_modules");

Module._extensions[".js"] = (module, file) =>
  isOwn(file) ? module._compile(fs.readFileSync(file, "utf8"), file) : load(module, file);
Module.runMain = (main = process.argv[1]) =>
  isOwn(main) ? Module._load(main, null, true) : runMain(main);
