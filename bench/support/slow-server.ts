// Answers every chat request after a fixed delay, in a process of its own, and sends its parent the address.
import {createServer} from "node:http";
import type {AddressInfo} from "node:net";

const message = {role: "assistant", content: '{"credible": 3, "interesting": 4}'};
const reply = JSON.stringify({model: "m", choices: [{finish_reason: "stop", message}]});

const server = createServer((request, response) => {
  request.resume();
  setTimeout(() => response.setHeader("content-type", "application/json").end(reply), Number(process.argv[2]));
}).listen(0, "127.0.0.1", () => process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`));
process.on("disconnect", () => process.exit());
