// The guide's shop again, on openid-client. Its arguments: that package's folder, and a port.
import { createServer } from "node:http";
import { createRequire } from "node:module";

const [folder, port] = process.argv.slice(2);
const client = await import(createRequire(`${folder}/`).resolve("openid-client"));
const { SERVICE, SHOP, API_KEY, APP } = process.env;
const FORM = "<form method=post><label>Password <input name=password type=password></label></form>";

const metadata = { id_token_signed_response_alg: "ES256" };
const execute = [client.allowInsecureRequests, client.enableNonRepudiationChecks];
const secret = client.ClientSecretBasic(API_KEY);
const config = await client.discovery(new URL(SERVICE), APP, metadata, secret, { execute });
const logins = new Map();

async function answer(request, response) {
  const url = new URL(request.url, SHOP);
  if (request.method === "POST") {
    const [verifier, state] = [client.randomPKCECodeVerifier(), client.randomState()];
    const nonce = client.randomNonce();
    logins.set(state, { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce });
    const location = await client.buildAuthorizationUrlWithPAR(config, {
      redirect_uri: `${SHOP}/back`,
      scope: "openid",
      login_hint: "u-1001",
      allow: "enrol",
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      state,
      nonce,
    });
    return response.writeHead(303, { location: location.href }).end();
  }
  response.setHeader("Content-Type", "text/html");
  if (url.pathname !== "/back") return response.end(FORM);
  const checks = logins.get(url.searchParams.get("state"));
  const tokens = await client.authorizationCodeGrant(config, url, checks);
  response.end(`<h1>Signed in as ${tokens.claims().sub}</h1>${FORM}`);
}

createServer(answer).listen(Number(port), "127.0.0.1");
