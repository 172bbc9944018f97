/** By default the SDK tries three times and waits for ever. A write that gives up loses a reply that was paid for. */
export const CLIENT_SETTINGS = {
  maxAttempts: 8,
  requestHandler: { connectionTimeout: 10_000, socketTimeout: 30_000 },
};
