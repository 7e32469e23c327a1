const { timers } = require("_loop");

const promises = {
  setTimeout: (delay, value) => new Promise((resolve) => timers.setTimeout(resolve, delay, value)),
  setImmediate: (value) => new Promise((resolve) => timers.setImmediate(resolve, value)),
};
module.exports = { ...timers, promises };
