import { LanguageClient, type MessageTransports } from "vscode-languageclient/node";

/** A sound server ends within milliseconds. */
const shutdownMilliseconds = 1000;

/** A client that can be ended in any state, even while its server hangs before it has answered `initialize`. */
export class Client extends LanguageClient {
  private isRetired = false;

  async retire(): Promise<void> {
    this.isRetired = true;
    const server = this.serverProcess;
    await this.dispose(shutdownMilliseconds).catch((error: unknown) =>
      this.warn("The server did not shut down, and is killed.", error, false),
    );
    server?.kill("SIGKILL");
  }

  /** What fails because the server was killed is no news to the person who asked for that. */
  override error(message: string, data?: unknown, showNotification?: boolean | "force"): void {
    super.error(message, data, !this.isRetired && showNotification);
  }

  protected override async createMessageTransports(encoding: string): Promise<MessageTransports> {
    const transports = await super.createMessageTransports(encoding);
    if (this.isRetired) this.serverProcess?.kill("SIGKILL");
    return transports;
  }
}
