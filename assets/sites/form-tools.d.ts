// What form tools add to the submit event; webmcp-types has only the imperative API.
interface SubmitEvent {
  readonly agentInvoked: boolean;
  respondWith(result: unknown): void;
}
