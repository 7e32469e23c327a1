const homedir = () => process.env.HOME ?? "/home/user";

module.exports = {
  EOL: "\n",
  arch: () => process.arch,
  availableParallelism: () => 1,
  endianness: () => "LE",
  homedir,
  hostname: () => require("child_process").execSync("hostname", { encoding: "utf8" }).trim(),
  platform: () => process.platform,
  tmpdir: () => process.env.TMPDIR ?? "/tmp",
  type: () => "Linux",
  userInfo: () => ({ uid: 1000, gid: 1000, username: "user", homedir: homedir(), shell: "/bin/bash" }),
};
