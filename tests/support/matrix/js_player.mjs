// One person's client, on matrix-js-sdk. It takes orders and reports events as lines of JSON.
import { createInterface } from "node:readline";
import * as sdk from "matrix-js-sdk";
import { OnlySignedDevicesIsolationMode, VerificationPhase } from "matrix-js-sdk/lib/crypto-api/index.js";

const report = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);
console.log = console.info = console.debug = console.trace = console.error;

const plainFetch = globalThis.fetch;
async function fetchFn(resource, options) {
  const { hostname } = new URL(resource.url ?? resource);
  if (hostname !== "127.0.0.1") throw new Error(`Refused a request to ${hostname}`);
  return plainFetch(resource, { ...options, redirect: "error" });
}
globalThis.fetch = fetchFn;

async function until(condition) {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 20));
}

let client;

async function hear(event, bot) {
  if (event.getSender() !== bot || event.isState()) return;
  await client.decryptEventIfNeeded(event);
  await until(() => event.decryptionFailureReason !== "MEGOLM_UNKNOWN_INBOUND_SESSION_ID");
  if (event.getType() !== "m.room.message") return;
  // The relation of an encrypted event is outside the ciphertext.
  const content = { "m.relates_to": event.getWireContent()["m.relates_to"], ...event.getContent() };
  const encrypted = event.isEncrypted() && !event.isDecryptionFailure();
  report({ heard: { id: event.getId(), room: event.getRoomId(), content, encrypted } });
}

async function cancellation(request) {
  await until(() => request.phase === VerificationPhase.Cancelled);
  return { by: request.cancellingUserId, code: request.cancellationCode };
}

const orders = {
  async start(baseUrl, account, bot) {
    const { user_id: userId, device_id: deviceId, access_token: accessToken } = account;
    client = sdk.createClient({ baseUrl, userId, deviceId, accessToken, fetchFn });
    await client.initRustCrypto({ useIndexedDB: false });
    client.getCrypto().setDeviceIsolationMode(new OnlySignedDevicesIsolationMode());
    let hearing = Promise.resolve();
    client.on(sdk.ClientEvent.Event, (event) => {
      if (event.getRoomId()) hearing = hearing.then(() => hear(event, bot));
    });
    await client.startClient({ initialSyncLimit: 100 });
    await until(() => client.isInitialSyncComplete());
    await client.getCrypto().bootstrapCrossSigning({ authUploadDeviceSigningKeys: (upload) => upload(null) });
  },

  async createRoom(invite, direct) {
    const encryption = { type: "m.room.encryption", state_key: "", content: { algorithm: "m.megolm.v1.aes-sha2" } };
    return (await client.createRoom({ invite, is_direct: direct, initial_state: [encryption] })).room_id;
  },

  async join(room) {
    await client.joinRoom(room);
  },

  async sees(room, user, membership) {
    await until(() => client.getRoom(room)?.getMember(user)?.membership === membership);
    await until(() => client.getCrypto().isEncryptionEnabledInRoom(room));
  },

  async send(room, type, content) {
    return (await client.sendEvent(room, type, content)).event_id;
  },

  async download(file) {
    const url = client.mxcUrlToHttp(file.url, undefined, undefined, undefined, false, true, true);
    const answer = await fetchFn(url, { headers: { Authorization: `Bearer ${client.getAccessToken()}` } });
    const sealed = await answer.arrayBuffer();
    const hash = Buffer.from(await crypto.subtle.digest("SHA-256", sealed));
    if (!hash.equals(Buffer.from(file.hashes.sha256, "base64"))) throw new Error("The file's hash is wrong");
    const key = await crypto.subtle.importKey("jwk", file.key, "AES-CTR", false, ["decrypt"]);
    const how = { name: "AES-CTR", counter: Buffer.from(file.iv, "base64"), length: 64 };
    return Buffer.from(await crypto.subtle.decrypt(how, key, sealed)).toString("base64");
  },

  async verifyInRoom(user, room) {
    return cancellation(await client.getCrypto().requestVerificationDM(user, room));
  },

  async verifyDevice(user) {
    const [device] = (await client.getCrypto().getUserDeviceInfo([user])).get(user).keys();
    return cancellation(await client.getCrypto().requestDeviceVerification(user, device));
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [order, ...values] = JSON.parse(line);
  try {
    report({ result: (await orders[order](...values)) ?? null });
  } catch (error) {
    report({ error: error.stack ?? String(error) });
  }
}
process.exit();
