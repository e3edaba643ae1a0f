// Proves who the user is from their Kerberos ticket cache, through the optional `kerberos` package.
import { errorMessage, HowdahError } from "../../base/errors.js";

interface Kerberos {
  readonly GSS_MECH_OID_SPNEGO: number;
  initializeClient(
    service: string,
    options: { mechOID: number },
  ): Promise<{ step(challenge: string): Promise<string> }>;
}

// Named through a constant so that neither the compiler nor a job's bundler needs the package.
const PACKAGE = "kerberos";

/** An Authorization header for one request: servers refuse one that they have seen before. */
export async function negotiate({ origin, hostname }: URL): Promise<string> {
  const kerberos = await loadKerberos(origin);
  try {
    const service = process.platform === "win32" ? `HTTP/${hostname}` : `HTTP@${hostname}`;
    const client = await kerberos.initializeClient(service, { mechOID: kerberos.GSS_MECH_OID_SPNEGO });
    return `Negotiate ${await client.step("")}`;
  } catch (cause) {
    throw new HowdahError(
      "KERBEROS_NO_TICKET",
      `${origin} asks for Kerberos, and there is no ticket for HTTP/${hostname} (${errorMessage(cause)}). ` +
        "Run kinit, and check the result with klist.",
      { cause },
    );
  }
}

async function loadKerberos(origin: string): Promise<Kerberos> {
  try {
    return (await import(PACKAGE)).default;
  } catch (cause) {
    throw new HowdahError(
      "KERBEROS_NOT_INSTALLED",
      `${origin} asks for Kerberos, which needs one more package. Run \`npm install kerberos@7\` where howdah is installed.`,
      { cause },
    );
  }
}
