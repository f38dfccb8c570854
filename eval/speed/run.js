import "../../scripts/build.js";
import { installPackages } from "../../scripts/run.js";

const [part = "peers", filter = ""] = process.argv.slice(2);
installPackages(".");
installPackages("eval/speed");
if (part === "peers") (await import("./peers.js")).besidePeers(new RegExp(filter));
else if (part === "limits") (await import("./limits.js")).limits(new RegExp(filter));
else if (part === "scale") (await import("./scale.js")).scale(new RegExp(filter));
else if (part === "resident") await (await import("./resident.js")).resident();
else if (part === "waiting" && filter) await (await import("./waiting.js")).waiting(filter);
else {
  console.error(
    "error: usage is `npm run bench -- [peers|limits|scale|resident] [pattern]`, or `npm run bench -- waiting <clones>`",
  );
  process.exitCode = 2;
}
