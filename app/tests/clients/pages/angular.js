// Angular's own WebMCP support (a provided tool and a signal form), and a form tool bound to a
// FormGroup.

import "@angular/compiler";
import {
  Component,
  inject,
  InjectionToken,
  provideExperimentalWebMcpTools,
  signal,
} from "@angular/core";
import { FormControl, FormGroup, ReactiveFormsModule } from "@angular/forms";
import { form, provideExperimentalWebMcpForms, required } from "@angular/forms/signals";
import { bootstrapApplication } from "@angular/platform-browser";

const GREETING = new InjectionToken("greeting", { factory: () => "Hello" });

const greet = {
  name: "greet",
  description: "Greets someone",
  inputSchema: { type: "object", properties: { name: { type: "string" } }, required: ["name"] },
  execute: ({ name }) => ({ greeting: `${inject(GREETING)}, ${name}` }),
};

class App {
  order = new FormGroup({
    note: new FormControl(""),
    size: new FormControl("small"),
    gift: new FormControl(false),
  });

  subscription = form(
    signal({ email: "" }),
    ({ email }) => required(email, { message: "An address is needed" }),
    {
      experimentalWebMcpTool: { name: "subscribe", description: "Subscribes to the newsletter" },
      submission: { action: async () => {} },
    },
  );
}

Component({
  selector: "main",
  imports: [ReactiveFormsModule],
  template: `
    <form toolname="order" tooldescription="Places an order" toolautosubmit [formGroup]="order"
        (ngSubmit)="$event.preventDefault(); $event.respondWith(order.value)">
      <input name="note" formControlName="note">
      <select name="size" formControlName="size">
        <option value="small">small</option>
        <option value="large">large</option>
      </select>
      <input name="gift" type="checkbox" formControlName="gift">
      <button>Order</button>
    </form>`,
})(App);

bootstrapApplication(App, {
  providers: [provideExperimentalWebMcpTools([greet]), provideExperimentalWebMcpForms()],
});
