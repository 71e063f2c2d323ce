const tokens = require("fs").readFileSync(0, "utf8").split(/\s+/);

