import { LanguageClient, type MessageTransports } from "vscode-languageclient/node";
import { shutdownMilliseconds, type Client } from "../system";

export class NativeClient extends LanguageClient implements Client {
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
