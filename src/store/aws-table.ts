import {
  type AttributeValue,
  BatchWriteItemCommand,
  ConditionalCheckFailedException,
  DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  type PutItemCommandInput,
  paginateQuery,
  ThrottlingException,
  UpdateItemCommand,
  type WriteRequest,
} from "@aws-sdk/client-dynamodb";
import pRetry from "p-retry";
import { CLIENT_SETTINGS } from "./aws-settings.ts";

export type Item = Record<string, AttributeValue>;

const DELETES_PER_REQUEST = 25;

export const itemKey = (partition: string, position: number): Item => ({
  pk: { S: partition },
  sk: { N: String(position) },
});

/** Gives undefined where a write's condition did not hold. */
const ifAllowed = <Written extends object>(write: Promise<Written>): Promise<Written | undefined> =>
  write.catch((error) => {
    if (error instanceof ConditionalCheckFailedException) return undefined;
    throw error;
  });

/** The half of the AWS store that holds what changes often. Every read is strongly consistent. */
export class AwsTable {
  readonly #client = new DynamoDBClient(CLIENT_SETTINGS);

  constructor(private readonly name: string) {}

  async get(key: Item): Promise<Item> {
    const command = new GetItemCommand({ TableName: this.name, Key: key, ConsistentRead: true });
    return (await this.#client.send(command)).Item ?? {};
  }

  async query(partition: string): Promise<Item[]> {
    const pages = paginateQuery(
      { client: this.#client },
      {
        TableName: this.name,
        KeyConditionExpression: "pk = :pk",
        ExpressionAttributeValues: { ":pk": { S: partition } },
        ConsistentRead: true,
      },
    );
    const items: Item[] = [];
    for await (const { Items = [] } of pages) items.push(...Items);
    return items;
  }

  put(input: Omit<PutItemCommandInput, "TableName">): Promise<object | undefined> {
    return ifAllowed(this.#client.send(new PutItemCommand({ TableName: this.name, ...input })));
  }

  async update(key: Item, expression: string, values: Item, condition?: string): Promise<Item | undefined> {
    const command = new UpdateItemCommand({
      TableName: this.name,
      Key: key,
      UpdateExpression: expression,
      ConditionExpression: condition,
      ExpressionAttributeValues: values,
      ReturnValues: "ALL_NEW",
    });
    return ifAllowed(this.#client.send(command).then(({ Attributes }) => Attributes ?? {}));
  }

  async delete(keys: Item[]): Promise<void> {
    for (let first = 0; first < keys.length; first += DELETES_PER_REQUEST) {
      let left: WriteRequest[] = keys
        .slice(first, first + DELETES_PER_REQUEST)
        .map((Key) => ({ DeleteRequest: { Key } }));
      // A partly throttled batch counts as a success, so the SDK does not send the rest again.
      const send = async () => {
        const sent = await this.#client.send(new BatchWriteItemCommand({ RequestItems: { [this.name]: left } }));
        left = sent.UnprocessedItems?.[this.name] ?? [];
        if (left.length) throw new ThrottlingException({ message: "Some deletes were throttled.", $metadata: {} });
      };
      await pRetry(send, {
        retries: 6,
        minTimeout: 50,
        randomize: true,
        shouldRetry: ({ error }) => error instanceof ThrottlingException,
      });
    }
  }
}
