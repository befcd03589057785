// The parts of htmx that our modules call. django-htmx loads it as a global.
declare const htmx: {
  config: { wsReconnectDelay: () => number };
  createWebSocket(address: string): WebSocket;
  process(element: Element): void;
  ajax(verb: string, path: string, context: { source: Element; target: Element }): Promise<void>;
  swap(target: Element, html: string, how: { swapStyle: string }): void;
  trigger(element: Element, name: string): void;
};
