import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import { manifestIn, platformManifests, tarballName } from "../scripts/run.js";
import { checkout, Scratch } from "./support/scratch.js";

const { name: main, version } = manifestIn(".");
const names = [...platformManifests().map(({ name }) => name), main];

/** A registry on loopback that holds `published`, and adds to it. */
async function registry(t, published) {
  const server = http.createServer((request, response) => {
    const name = decodeURIComponent(request.url.slice(1));
    if (request.method === "PUT") published.push(name);
    response.writeHead(published.includes(name) ? 200 : 404, { "content-type": "application/json" });
    const versions = { [version]: { name, version } };
    request
      .resume()
      .on("end", () => response.end(JSON.stringify({ name, versions, "dist-tags": { latest: version } })));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `//127.0.0.1:${server.address().port}/`;
}

test("a release is published whole, the main package last, and can be resumed", async (t) => {
  const published = names.slice(0, -2);
  const address = await registry(t, published);
  const store = new Scratch({}, { git: false });
  store.write({ [`${store.home}/.npmrc`]: `${address}:_authToken=dummy\nupdate-notifier=false\n` });
  for (const name of names) {
    store.write({ "package/package.json": JSON.stringify({ name, version }) });
    execFileSync("tar", ["czf", tarballName({ name, version }), "package"], { cwd: store.dir });
  }
  const publish = (tag) =>
    store.start(process.execPath, [path.join(checkout, "scripts/publish.js"), ".", tag], {
      env: { npm_config_registry: `http:${address}` },
    });

  assert.match((await publish("v99.0.0")).stderr, /the tag is v99\.0\.0.*nothing was published/);
  const { status, stderr } = await publish(`v${version}`);
  assert.equal(status, 0, stderr);
  assert.deepEqual(published, names);
  fs.rmSync(store.path(tarballName({ name: names[0], version })));
  assert.match((await publish(`v${version}`)).stderr, /tarballs are missing/);
});
