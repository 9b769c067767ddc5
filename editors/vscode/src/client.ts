// What the clients of the native server and of the WebAssembly one have in common.
import {
  BaseLanguageClient,
  ErrorCodes,
  ResponseError,
  type LanguageClientOptions,
  type MessageTransports,
} from "vscode-languageclient";

/** A process or a worker. */
export interface RunningServer extends MessageTransports {
  kill(): void;
}

/** A sound server ends within milliseconds. */
const shutdownMilliseconds = 1000;

const ofTransport: number[] = [
  ErrorCodes.MessageWriteError,
  ErrorCodes.MessageReadError,
  ErrorCodes.PendingResponseRejected,
  ErrorCodes.ConnectionInactive,
];

export class Client extends BaseLanguageClient {
  private server: RunningServer | undefined;
  private isRetired = false;

  constructor(
    private readonly launch: () => RunningServer,
    options: LanguageClientOptions,
  ) {
    super("spvflow", "spvflow", options);
  }

  /** Ends the server in any state, even while it hangs before it has answered `initialize`. */
  async retire(): Promise<void> {
    this.isRetired = true;
    await this.dispose(shutdownMilliseconds).catch((error: unknown) =>
      this.warn("The server did not shut down, and is killed.", error, false),
    );
    this.server?.kill();
  }

  /** Shows only the server's own answers. The library would also show each step of a death, which needs one message. */
  override error(message: string, data?: unknown, showNotification?: boolean | "force"): void {
    // These would bury the server's last words in the log.
    if (!this.isRunning()) {
      this.debug(message, data, false);
      return;
    }
    const isAnswer = data instanceof ResponseError && !ofTransport.includes(data.code);
    super.error(message, data, isAnswer && showNotification);
  }

  protected createMessageTransports(): Promise<MessageTransports> {
    this.server?.kill();
    this.server = this.launch();
    if (this.isRetired) this.server.kill();
    return Promise.resolve(this.server);
  }
}
