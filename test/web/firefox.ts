// Drives the built workbench in Firefox, over WebDriver BiDi, since Playwright drives only its own build.
import { once } from "node:events";
import net from "node:net";
import { launch } from "puppeteer-core";
import { expect, type TestContext } from "vitest";
import { needs } from "../support/command.js";
import { sharedInFile } from "../support/file-end.js";
import { eventually, pathOf } from "./browser.js";

const FIREFOX = process.env.FIREFOX ?? "firefox-esr";
const PATIENCE = 60_000;

const SWITCHED_OFF = [
  "app.normandy.enabled",
  "app.update.auto",
  "browser.region.update.enabled",
  "browser.topsites.contile.enabled",
  "datareporting.usage.uploadEnabled",
  "dom.push.connection.enabled",
  "extensions.blocklist.enabled",
  "extensions.systemAddon.update.enabled",
  "network.captive-portal-service.enabled",
  "network.connectivity-service.enabled",
  "network.proxy.allow_bypass",
  "network.proxy.failover_direct",
  "toolkit.telemetry.enabled",
  "toolkit.telemetry.unified",
];
/** Puppeteer would give most of these a made-up host. */
const WITHOUT_ADDRESS = [
  "browser.region.network.url",
  "datareporting.healthreport.documentServerURI",
  "extensions.webservice.discoverURL",
  "network.sntp.pools",
  "toolkit.telemetry.server",
];

/** Whatever else Firefox asks of the outside goes to this proxy, which hangs up. */
const deadEnd = net.createServer((socket) => socket.destroy()).unref();

async function startFirefox() {
  await once(deadEnd.listen(0, "127.0.0.1"), "listening");
  const { port } = Object(deadEnd.address());
  return launch({
    browser: "firefox",
    executablePath: pathOf(FIREFOX),
    timeout: PATIENCE,
    defaultViewport: { width: 1366, height: 768 },
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1", MOZ_CRASHREPORTER_DISABLE: "1" },
    extraPrefsFirefox: {
      ...Object.fromEntries(SWITCHED_OFF.map((name) => [name, false])),
      ...Object.fromEntries(WITHOUT_ADDRESS.map((name) => [name, ""])),
      "services.settings.server": "data:,#remote-settings-dummy/v1",
      "network.dns.disabled": true,
      "network.trr.mode": 5,
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": port,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": port,
      // Puppeteer relaxes this, and an export must work from a disk as people have it.
      "security.fileuri.strict_origin_policy": true,
    },
  });
}

const sharedFirefox = sharedInFile(startFirefox, (browser) => browser.close());

/** An error in the page fails the test. */
export async function openInFirefox(context: TestContext, address: string) {
  needs(context, FIREFOX);
  const page = await (await sharedFirefox()).newPage();
  page.setDefaultTimeout(PATIENCE);
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(String(error)));
  context.onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(address);
  const textOf = (selector: string) =>
    page.$$eval(selector, (all) => all.map((each) => each.textContent.replaceAll("\u00a0", " ")).join("\n"));
  return {
    page,
    shows: (selector: string, text: string | RegExp) => eventually(() => textOf(selector)).toMatch(text),
    click: (selector: string) => page.locator(selector).click(),
    withControl: async (key) => {
      await page.keyboard.down("Control");
      await page.keyboard.press(key);
      await page.keyboard.up("Control");
    },
  };
}
