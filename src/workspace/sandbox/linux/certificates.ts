import { KeyObject, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import { createSecureContext, type SecureContext } from "node:tls";
import * as x509 from "@peculiar/x509";
import { LRUCache } from "lru-cache";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const ISSUER = "CN=Duet sandbox";
const DAY_MS = 86_400_000;

export interface Authority {
  /** For the sandbox to trust. */
  certificate: string;
  contextFor(host: string): Promise<SecureContext>;
}

async function newAuthority(): Promise<Authority> {
  const newKeys = () => webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const [own, servers] = [await newKeys(), await newKeys()];
  const key = KeyObject.from(servers.privateKey).export({ type: "pkcs8", format: "pem" });
  const sign = async (subject: string, publicKey: webcrypto.CryptoKey, extensions: x509.Extension[]) => {
    const certificate = await x509.X509CertificateGenerator.create({
      subject,
      issuer: ISSUER,
      notBefore: new Date(Date.now() - DAY_MS),
      notAfter: new Date(Date.now() + 365 * DAY_MS),
      publicKey,
      signingKey: own.privateKey,
      signingAlgorithm: ALGORITHM,
      // Python insists on both identifiers.
      extensions: [
        ...extensions,
        await x509.SubjectKeyIdentifierExtension.create(publicKey),
        await x509.AuthorityKeyIdentifierExtension.create(own.publicKey),
      ],
    });
    return certificate.toString("pem");
  };
  const contexts = new LRUCache<string, SecureContext>({
    max: 256,
    async fetchMethod(host) {
      const name = new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? "ip" : "dns", value: host }]);
      return createSecureContext({ key, cert: await sign("CN=Server", servers.publicKey, [name]) });
    },
  });
  return {
    certificate: await sign(ISSUER, own.publicKey, [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ]),
    contextFor: (host) => contexts.forceFetch(host),
  };
}

let made: Promise<Authority> | undefined;

/** Lets the proxy answer https addresses. Its key never leaves this process, and only sandboxes trust it. */
export function authority(): Promise<Authority> {
  made ??= newAuthority();
  return made;
}
