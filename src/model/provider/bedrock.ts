import { defaultProvider } from "@aws-sdk/credential-provider-node";
import { Hash } from "@smithy/hash-node";
import { SignatureV4 } from "@smithy/signature-v4";
import { InputError } from "../../input/input-error.ts";

export interface AwsIdentity {
  credentials: ReturnType<typeof defaultProvider>;
  /** For the APIs whose SDK is not AWS's own. */
  sign(url: URL, headers: Record<string, string>, body: string): Promise<Record<string, string>>;
}

/** Whatever identity the AWS SDK finds: a Lambda's role, a profile or single sign-on. */
export async function awsIdentity(provider: string, address: URL, region: string): Promise<AwsIdentity> {
  const credentials = defaultProvider();
  await credentials().catch(() => {
    throw new InputError(`The provider "${provider}" found no AWS credentials. Sign in to AWS, or set AWS_PROFILE.`);
  });
  const service = address.hostname.includes("bedrock-mantle") ? "bedrock-mantle" : "bedrock";
  const signer = new SignatureV4({ credentials, region, service, sha256: Hash.bind(null, "sha256") });
  return {
    credentials,
    async sign({ protocol, hostname, host, pathname: path, searchParams }, headers, body) {
      const target = { method: "POST", protocol, hostname, path, query: Object.fromEntries(searchParams) };
      return (await signer.sign({ ...target, headers: { ...headers, host }, body })).headers;
    },
  };
}
