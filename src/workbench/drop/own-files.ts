import {html} from "htl";
import type {Study} from "../../study/study.js";
import {problemView} from "../page/message.js";
import {showSession} from "../page/page-session.js";
import type {Session} from "../session.js";
import {type DroppedFile, fileButton, watchDrops} from "./dropped-files.js";
import type {FilesDialog} from "./files-dialog.js";

/** Lets a page show its study on dropped files in place of the project's. The readers load on the first drop. */
export class OwnFiles {
  private session?: Session;
  /** It keeps the files and their mapping, open or closed, until the reader starts again. */
  private dialog?: FilesDialog;
  private readonly redraws: (() => void)[] = [];

  constructor(
    private readonly study: Study,
    private readonly home?: Session,
  ) {
    this.session = home;
    watchDrops(this.take);
  }

  /** A part of the page that is made again for each session. It adds no element of its own around the part. */
  slot(make: (session: Session) => Node, whenEmpty: () => Node = () => new Text()): Node {
    const [start, end] = [new Comment(), new Comment()];
    const content = (): Node => (this.session ? make(this.session) : whenEmpty());
    this.redraws.push(() => {
      while (start.nextSibling && start.nextSibling !== end) start.nextSibling.remove();
      end.before(content());
    });
    return html.fragment`${start}${content()}${end}`;
  }

  /** The ways to choose files without dragging them. */
  chooser(): Node {
    return html.fragment`${fileButton("choose files", this.take)} or ${fileButton("a folder", this.take, {isFolder: true})}`;
  }

  /** For the page's header. */
  invitation(): HTMLElement {
    const {session, dialog, home} = this;
    if (!session || session === home) {
      return html`<p class="own-files">To run this on your own data, drop files on the page, or ${this.chooser()}.
        They stay in your browser.${this.resumer()}</p>`;
    }
    return html`<p class="own-files">
      <button type="button" onclick=${() => dialog?.open()}>Files and mapping</button>
      <button type="button" onclick=${() => dialog?.save(session)}>Save as a project</button>
      <button type="button" class="quiet" onclick=${() => this.startAgain()}>${home ? "Back to the project's data" : "Start again"}</button>
    </p>`;
  }

  /** Shown while there are files whose dialog was closed before they gave results. */
  resumer(): HTMLElement {
    return html`<button type="button" class="resume" onclick=${() => this.dialog?.open()}>Continue with your files</button>`;
  }

  /** Every drop adds to the earlier ones. */
  private readonly take = async (files: Promise<DroppedFile[]>): Promise<void> => {
    files.catch(() => {});
    const module = await import("./files-dialog.js").catch(() => {
      document
        .querySelector(".own-files")
        ?.after(problemView("The file readers could not be loaded. Reload the page."));
    });
    if (!module) return;
    this.dialog ??= new module.FilesDialog(this.study, (session) => this.show(session));
    return this.dialog.add(files);
  };

  private startAgain(): void {
    this.dialog?.remove();
    this.dialog = undefined;
    this.show(this.home);
  }

  private show(session: Session | undefined): void {
    this.session = session;
    showSession(session);
    for (const redraw of this.redraws) redraw();
    scrollTo(0, 0);
  }
}
