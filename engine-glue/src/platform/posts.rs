//! Script messages that can be answered, which the `webkit2gtk` crate has no safe binding for.
#![expect(unsafe_code)]

use std::ptr::NonNull;

use gtk::glib::translate::ToGlibPtr;
use gtk::glib::{self, gobject_ffi};
use gtk::prelude::*;
use javascriptcore::ValueExt;
use webkit2gtk::{UserContentManager, ffi};

/// The way to answer one post. Dropping it rejects the post's promise.
pub struct Reply {
    raw: NonNull<ffi::WebKitScriptMessageReply>,
    context: javascriptcore::Context,
    answered: bool,
}

impl Reply {
    pub fn send(mut self, text: &str) {
        let value = javascriptcore::Value::new_string(&self.context, Some(text));
        // SAFETY: we hold a reference to the reply, and this is its only answer.
        unsafe {
            ffi::webkit_script_message_reply_return_value(self.raw.as_ptr(), value.to_glib_none().0)
        };
        self.answered = true;
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        // SAFETY: we hold a reference to the reply, answer it at most once and release it once.
        unsafe {
            if !self.answered {
                ffi::webkit_script_message_reply_return_error_message(
                    self.raw.as_ptr(),
                    c"closed".as_ptr(),
                );
            }
            ffi::webkit_script_message_reply_unref(self.raw.as_ptr());
        }
    }
}

/// Adds the handler `webkit.messageHandlers[world]` to that world alone.
pub fn receive(manager: &UserContentManager, world: &str, handle: impl Fn(&str, Reply) + 'static) {
    let signal = format!("script-message-with-reply-received::{world}");
    manager.connect_local(&signal, false, move |arguments| {
        let packet = arguments[1].get::<javascriptcore::Value>().ok();
        if let Some((packet, context)) =
            packet.and_then(|packet| Some((packet.to_str(), packet.context()?)))
            && let Some(raw) = take_reply(&arguments[2])
        {
            handle(
                &packet,
                Reply {
                    raw,
                    context,
                    answered: false,
                },
            );
        }
        Some(true.to_value())
    });
    // SAFETY: the manager and both strings are valid for the call.
    unsafe {
        ffi::webkit_user_content_manager_register_script_message_handler_with_reply(
            manager.to_glib_none().0,
            world.to_glib_none().0,
            world.to_glib_none().0,
        );
    }
}

fn take_reply(argument: &glib::Value) -> Option<NonNull<ffi::WebKitScriptMessageReply>> {
    // SAFETY: this argument of the signal is a boxed reply, and copying it adds a reference.
    NonNull::new(unsafe { gobject_ffi::g_value_dup_boxed(argument.to_glib_none().0) }.cast())
}
